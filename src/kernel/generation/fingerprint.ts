import { hash } from 'node:crypto';
import {
  everyContainerOf,
  type ConfigRef,
  type ConfigSource,
  type ContainerPlan,
  type PodPlan,
} from '../../pod/index.ts';

const DIGEST_LENGTH = 16;

export function digestOf(value: unknown, replacer?: typeof withoutOrigins): string {
  return hash('sha256', JSON.stringify(value, replacer) ?? '', 'base64').slice(0, DIGEST_LENGTH);
}

/** Whether a journal would hold the same for both. */
export function isSame(one: unknown, other: unknown): boolean {
  return one === other || JSON.stringify(one) === JSON.stringify(other);
}

type Facet = (plan: PodPlan, containers: readonly ContainerPlan[]) => unknown;

/** These only name a change: the first that differs does. */
const FACETS: readonly (readonly [string, Facet])[] = [
  ['image', (_, containers) => containers.map(({ image }) => image)],
  ['script', ({ files }) => files.flatMap(({ content }) => content ?? [])],
  ['command', (_, containers) => containers.map(({ command, args }) => [command, args])],
  ['environment', (_, containers) => containers.map(({ env, envFrom }) => [env, envFrom])],
];

/** An edit above a late part moves its `origin`. A label or a node selector of that name still counts. */
function withoutOrigins(this: { readonly kind?: unknown }, key: string, value: unknown): unknown {
  return key === 'origin' && this.kind === 'output' ? undefined : value;
}

/** Digests in a row: of the plan, of the ConfigMaps that it reads, and of each facet. */
export function fingerprintOf(plan: PodPlan, config: ConfigSource): string {
  const containers = everyContainerOf(plan);
  return (
    essenceOf(plan, config) + FACETS.map(([, facet]) => digestOf(facet(plan, containers), withoutOrigins)).join('')
  );
}

/** Says how a pod differs from the one that had this fingerprint, if it does. */
export function changeSince(before: string, plan: PodPlan, config: ConfigSource): string | undefined {
  if (before.startsWith(essenceOf(plan, config))) return undefined;
  const after = fingerprintOf(plan, config);
  const at = (print: string, index: number) => print.slice(index * DIGEST_LENGTH, (index + 1) * DIGEST_LENGTH);
  const differs = (index: number) => at(before, index) !== at(after, index);
  if (!differs(0)) return 'a ConfigMap that it reads changed';
  const [facet = 'definition'] = FACETS.find((_, index) => differs(index + 2)) ?? [];
  return `its ${facet} changed`;
}

/** Limits can't have changed what a pod did that kept within them, nor can how its image was fetched. */
function essenceOf(plan: PodPlan, config: ConfigSource): string {
  const material = (containers: readonly ContainerPlan[]) =>
    containers.map(({ label: _label, limits: _limits, timeoutMs: _timeout, pullPolicy: _policy, cluster, ...rest }) => [
      rest,
      cluster && { ...cluster, resources: undefined },
    ]);
  const {
    initContainers,
    sidecars,
    containers,
    timeoutMs: _timeout,
    gracePeriodMs: _grace,
    pullSecrets: _secrets,
    ...pod
  } = plan;
  return (
    digestOf([pod, [initContainers, sidecars, containers].map(material)], withoutOrigins) +
    digestOf(configRead(plan, everyContainerOf(plan), config))
  );
}

function configRead({ volumes }: PodPlan, containers: readonly ContainerPlan[], config: ConfigSource): unknown[] {
  const read = (from: ConfigRef, keys?: readonly string[]) =>
    [...((from.kind === 'ConfigMap' && config(from)) || [])]
      .filter(([key]) => keys?.includes(key) ?? true)
      .map(([key, value]) => `${key}=${hash('sha256', value)}`)
      .sort();
  const sources = volumes.flatMap((volume) => (volume.kind === 'projected' ? volume.sources : []));
  return [
    sources.map(
      (source) =>
        'from' in source &&
        read(
          source.from,
          source.items?.map(({ key }) => key),
        ),
    ),
    containers.map(({ envFrom = [] }) => envFrom.map(({ from }) => read(from))),
    containers.map(({ env }) => env.map((variable) => 'from' in variable && read(variable.from, [variable.key]))),
  ];
}
