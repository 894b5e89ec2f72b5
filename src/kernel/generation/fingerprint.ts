import { hash } from 'node:crypto';
import type { ConfigRef, ConfigSource, ContainerPlan, PodPlan } from '../../pod/index.ts';

const DIGEST_LENGTH = 16;

export function digestOf(value: unknown): string {
  return hash('sha256', JSON.stringify(value) ?? '', 'base64').slice(0, DIGEST_LENGTH);
}

/** Whether a journal would hold the same for both. */
export function isSame(one: unknown, other: unknown): boolean {
  return one === other || JSON.stringify(one) === JSON.stringify(other);
}

/** Limits can't have changed what a pod did that kept within them, and the rest only serve messages. */
const IMMATERIAL = new Set(['timeoutMs', 'gracePeriodMs', 'limits', 'pullPolicy', 'pullSecrets', 'label', 'origin']);

type Facet = (plan: PodPlan, containers: readonly ContainerPlan[]) => unknown;

/** The first that differs names the change, and the last covers the whole plan. */
const FACETS: readonly (readonly [string, Facet])[] = [
  ['image', (_, containers) => containers.map(({ image }) => image)],
  ['script', ({ files }) => files.flatMap(({ content }) => content ?? [])],
  ['command', (_, containers) => containers.map(({ command, args }) => [command, args])],
  ['environment', (_, containers) => containers.map(({ env, envFrom }) => [env, envFrom])],
  ['definition', (plan) => plan],
];

/** A digest for each facet of a pod, in a row. */
export function fingerprintOf(plan: PodPlan, config: ConfigSource): string {
  const containers = [...plan.initContainers, ...plan.sidecars, ...plan.containers];
  const material = (key: string, value: unknown) => (IMMATERIAL.has(key) ? undefined : value);
  const digests = FACETS.map(([, facet]) => digestOf(JSON.stringify(facet(plan, containers), material)));
  return digests.join('') + digestOf(configRead(plan, containers, config));
}

export function whatChanged(before: string, after: string): string {
  const at = (print: string, index: number) => print.slice(index * DIGEST_LENGTH, (index + 1) * DIGEST_LENGTH);
  const [facet] = FACETS.find((_, index) => at(before, index) !== at(after, index)) ?? [];
  return facet ? `its ${facet} changed` : 'a ConfigMap that it reads changed';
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
