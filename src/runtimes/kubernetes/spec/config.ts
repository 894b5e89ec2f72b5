import { configRefsIn, configValue, type ConfigRef, type ConfigSource, type PodPlan } from '../../../pod/index.ts';
import { containersOf } from '../layout.ts';
import type { RunObjects } from '../objects.ts';
import type { Assignment } from '../protocol.ts';

type Use = { readonly from: ConfigRef; readonly key?: string };

/**
 * Reads the Secrets and ConfigMaps that a plan names. The agent needs them for variables, logins and artifacts, and to
 * hide them in logs. One that a container can't do without fails the pod here, where the kubelet would wait for ever.
 */
export async function gatherConfig(plan: PodPlan, objects: RunObjects): Promise<Assignment['config']> {
  const containers = containersOf(plan);
  const mounted = new Set(containers.flatMap(({ mounts }) => mounts.map(({ volume }) => volume)));
  const variables = containers.flatMap(({ env, envFrom = [] }): Use[] => [
    ...envFrom,
    ...env.filter((each) => 'from' in each),
  ]);
  const files = plan.volumes
    .flatMap((volume) => (volume.kind === 'projected' && mounted.has(volume.name) ? volume.sources : []))
    .flatMap((source): Use[] =>
      'from' in source ? [source, ...(source.items ?? []).map(({ key }) => ({ ...source, key }))] : [],
    );
  const logins = containers.flatMap(({ credentials }) => credentials?.logins ?? []);
  const forAgent = [
    ...variables.map(({ from }) => from),
    ...logins.map(({ secret }): ConfigRef => ({ kind: 'Secret', name: secret })),
    ...configRefsIn([plan.artifacts, containers.map(({ artifacts }) => artifacts)]),
  ];
  const { config, found } = await readConfig([...forAgent, ...files.map(({ from }) => from)], objects);

  for (const { from, key } of [...variables, ...files]) {
    if (!from.optional && !config(from)) throw objects.missing(from.kind, from.name);
    if (key !== undefined) configValue(config, from, key);
  }
  return found
    .filter(({ kind, name }) => kind === 'Secret' || forAgent.some((ref) => ref.kind === kind && ref.name === name))
    .map(({ entries, ...ref }) => ({
      ...ref,
      entries: [...entries].map(([key, value]) => [key, value.toString('base64')]),
    }));
}

export async function readConfig(refs: readonly ConfigRef[], objects: RunObjects) {
  const keyOf = ({ kind, name }: ConfigRef): string => `${kind}/${name}`;
  const distinct = new Map(refs.map(({ kind, name }) => [keyOf({ kind, name }), { kind, name }]));
  const read = await Promise.all(
    [...distinct.values()].map(async (ref) => ({ ...ref, entries: await objects.entries(ref) })),
  );
  const found = read.flatMap(({ entries, ...ref }) => (entries ? { ...ref, entries } : []));
  const byKey = new Map(found.map((object) => [keyOf(object), object.entries]));
  const config: ConfigSource = (ref) => byKey.get(keyOf(ref));
  return { config, found };
}
