// What a run was built from. Its journal has all of that, also what the caller has no right to.
import { dialectOf } from '../../engine/dialects.ts';
import type { History } from '../../kernel/index.ts';
import { Report } from '../../manifests/index.ts';
import type { Manifest } from '../../server/backend.ts';
import { isDefinitionKind } from '../../server/kinds.ts';
import { Refusal } from '../../server/refusal.ts';
import { loadRun } from '../input/load.ts';
import { inputOf, resourceOf } from '../input/objects.ts';
import type { Pins } from '../input/pins.ts';
import type { RunObject } from '../kinds/kind.ts';
import type { Caller } from './caller.ts';
import { refuse } from './refusals.ts';
import { CONTROLLED, headOf, kindOf } from './summaries.ts';

const LOADING_MS = 30_000;

/** The run, and those of its definitions that the caller may get, in the form that messages point into. */
export async function sourcesOf(caller: Caller, object: RunObject, pins: Pins | undefined): Promise<Manifest[]> {
  const shown = [pins?.run ?? inputOf(object)];
  for (const { kind, namespace, name, json } of definitionsIn(pins))
    if (await caller.mayOn('get', kind, namespace, name)) shown.push(json);
  return shown.flatMap((json) => {
    const source = resourceOf(json, new Report())?.node.source;
    return source ? { name: source.name, text: source.text } : [];
  });
}

/** It quotes the run's definitions. Those of its own namespace are in its status too, but another's are not the caller's to read. */
export async function explain(
  caller: Caller,
  object: RunObject,
  pinned: Pins | undefined,
  { history, key }: { readonly history: History; readonly key: string },
) {
  const [kind, node] = [CONTROLLED[kindOf(object)], history.nodes.get(key)];
  const dialect = await dialectOf(kind.group);
  if (!node || !pinned) return undefined;
  for (const used of definitionsIn(pinned)) {
    if (used.namespace === undefined || used.namespace === object.metadata.namespace) continue;
    if (!(await caller.mayOn('get', used.kind, used.namespace, used.name)))
      throw new Refusal('forbidden', `the run uses a ${used.kind} of another namespace, which you may not get`);
  }
  const request = { kind, dialect, object, pinned, wanted: [] };
  const { prepared } = await loadRun(caller, request, AbortSignal.timeout(LOADING_MS)).catch(refuse);
  const run = { identity: headOf(kindOf(object), object), history };
  const inquiry = await prepared?.project.catalogs.get(kind.group)?.inquire(prepared.resource, prepared.options, run);
  return inquiry && (await import('../../engine/explain.ts')).explainNamed(inquiry, node.key);
}

function definitionsIn(pins: Pins | undefined) {
  return [...new Map(pins?.objects)].flatMap(([key, json]) => {
    const [kind = '', namespace, name] = key.split('/');
    return json && isDefinitionKind(kind) ? { kind, namespace: namespace || undefined, name, json } : [];
  });
}
