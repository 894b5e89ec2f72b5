// What the interpreter notes for views of a run, and never reads back.
import { LAST_STAGE, namesOf, notePlan } from '../../dialect/index.ts';
import type { Dependencies, Scope } from '../../kernel/index.ts';
import { clipped } from '../../text/index.ts';
import type { Call } from '../bind/call.ts';
import { PARAMS_NOTE, segmentOf } from '../journal.ts';
import type { ParamSpec } from '../schema/params.ts';
import type { Bindings } from '../variables/bindings.ts';
import { dataSoFar, textOfData } from '../variables/value.ts';

/** A large param may be handed to thousands of tasks, and each would journal a copy. Mocks compare it whole. */
const LONGEST_VALUE = 2000;

export function noteTasks(scope: Scope, tasks: Dependencies, finallyTasks: Iterable<string>): void {
  const planned = (name: string) => ({ name, segment: segmentOf(name) });
  notePlan(scope, () => [
    ...[...tasks].map(([name, after]) => ({ ...planned(name), after: [...new Set(after)] })),
    ...[...finallyTasks].map((name) => ({ ...planned(name), stage: LAST_STAGE })),
  ]);
}

export function noteParams(
  scope: Scope,
  call: Call<{ readonly params?: readonly ParamSpec[] }>,
  { params }: Bindings,
): void {
  const declared = namesOf(call.definition.spec.params);
  const values = [...new Set([...declared, ...call.params.keys()])].flatMap((name) => {
    const data = dataSoFar(params.get(name), '…');
    if (data === undefined) return [];
    const text = textOfData(data);
    return { name, value: scope.mocks ? text : clipped(text, LONGEST_VALUE) };
  });
  if (values.length > 0 && !scope.record.notes?.has(PARAMS_NOTE)) scope.note(PARAMS_NOTE, values);
}
