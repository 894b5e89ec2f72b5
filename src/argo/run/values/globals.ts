import { perObject } from '../../../dialect/index.ts';
import type { Scope } from '../../../kernel/index.ts';
import { GLOBAL_ARTIFACT, GLOBAL_PARAMETER, type Artifact, type Outputs } from '../../model/journal.ts';
import { produced, type Bindings, type Content } from '../../references/bindings.ts';
import { mentionsIn, overlaps, type Mention } from '../../references/mentions.ts';
import type { Run } from '../context.ts';

export function shareGlobals(scope: Scope, outputs: Outputs | undefined): void {
  for (const { globalName, value } of outputs?.parameters ?? []) {
    if (globalName) scope.share(GLOBAL_PARAMETER + globalName, value);
  }
  for (const { globalName, ...artifact } of outputs?.artifacts ?? []) {
    if (globalName) scope.share(GLOBAL_ARTIFACT + globalName, { ...artifact, name: globalName });
  }
}

const changingMentionsIn = perObject((reader: object) =>
  mentionsIn(reader).filter(
    (path) => overlaps(path, ['workflow', 'outputs']) || overlaps(path, ['workflow', 'duration']),
  ),
);

/** Global outputs and the duration change as the run goes on, so what `readers` may see of them is journalled. */
export async function withGlobals(
  scope: Scope,
  fact: string,
  run: Run,
  bindings: Bindings,
  readers: readonly (object | undefined)[],
): Promise<Bindings> {
  const mentions = [...readers, run.commonSettings].flatMap((reader) => (reader ? changingMentionsIn(reader) : []));
  if (mentions.length === 0) return bindings;
  const look = (now: number) => scope.steady(fact, snapshotOf(scope, run, mentions, now), () => mentions);
  return seeing(bindings, mentions, await scope.decide(fact, look));
}

/** For a reader that sees anything which changes, gives what it sees at a time. Nothing is journalled. */
export function liveGlobals(scope: Scope, run: Run, bindings: Bindings, reader: object) {
  if (changingMentionsIn(reader).length === 0) return undefined;
  const mentions = [reader, run.commonSettings].flatMap(changingMentionsIn);
  return (now: number) => seeing(bindings, mentions, snapshotOf(scope, run, mentions, now));
}

interface Snapshot {
  readonly duration: string;
  readonly values: readonly (readonly [name: string, value: unknown])[];
}

function snapshotOf({ shared }: Scope, run: Run, mentions: readonly Mention[], now: number): Snapshot {
  // What is shared grows with the run, so it is searched only for a mention that doesn't give a whole name.
  const names = mentions.flatMap((mention) => {
    if (mention.length > 3 || mention[1] === 'duration') return mention.join('.');
    return [...shared.keys()].filter((name) => name.startsWith('workflow.') && overlaps(mention, name.split('.')));
  });
  return {
    duration: ((now - run.startedAt) / 1000).toFixed(6),
    values: [...new Set(names)].filter((name) => shared.has(name)).map((name) => [name, shared.get(name)]),
  };
}

function seeing(bindings: Bindings, mentions: readonly Mention[], { duration, values }: Snapshot): Bindings {
  // One that nothing has set yet is absent, so that `??` can stand in for it.
  const unset = (kind: string) =>
    mentions.flatMap(([, , family, name]) => (family === kind && name ? [[name, null] as const] : []));
  const parameters = new Map<string, Content | null>(unset('parameters'));
  const artifacts = new Map<string, Artifact | null>(unset('artifacts'));
  for (const [name, value] of values) {
    if (typeof value === 'string') parameters.set(name.slice(GLOBAL_PARAMETER.length), produced(value));
    else artifacts.set(name.slice(GLOBAL_ARTIFACT.length), value as Artifact);
  }
  return { ...bindings, globals: { parameters, artifacts, duration } };
}
