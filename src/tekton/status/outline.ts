import {
  LAST_STAGE,
  namedValues,
  notedPlan,
  perObject,
  type NodeValues,
  type Outline,
  type Placing,
  type Planned,
  type Role,
} from '../../dialect/index.ts';
import type { NamedValue, NodeRecord } from '../../kernel/index.ts';
import { attemptsOf, childNoteOf, endingOf, lastAttemptOf, PARAMS_NOTE, segmentOf, type RunInfo } from '../journal.ts';

export const outline: Outline = { placeOf, planOf, valuesOf };

const plansByName = perObject((pipeline: NodeRecord) => new Map(planOf(pipeline).map((task) => [task.name, task])));

function placeOf(node: NodeRecord): Placing {
  const { parent } = node;
  const { after, stage } = (parent?.kind === 'PipelineRun' && plansByName(parent).get(node.name)) || {};
  return { role: roleOf(node), title: childNoteOf(node)?.displayName || undefined, after, stage };
}

function roleOf(node: NodeRecord): Role {
  const { kind } = node;
  if (kind === 'PipelineRun') return 'group';
  if (kind === 'Matrix') return 'fan';
  return attemptsOf(node).length > 0 ? 'retry' : 'task';
}

function planOf(node: NodeRecord): readonly Planned[] {
  return notedPlan(node) ?? (node.parent || node.kind !== 'PipelineRun' ? [] : writtenPlan(node.info as RunInfo));
}

/** For a run from before plans were noted: the edges that its Pipeline's text shows. */
function writtenPlan({ definition }: RunInfo): Planned[] {
  const tasksIn = (list: unknown, stage?: number) =>
    ((list ?? []) as readonly { readonly name: string; readonly runAfter?: readonly string[] }[]).map((task) => {
      const mentioned = [...JSON.stringify(task).matchAll(/\$\(tasks\.([\w-]+)\./g)].flatMap(([, name]) => name ?? []);
      const after = stage ? undefined : [...(task.runAfter ?? []), ...mentioned];
      return { name: task.name, segment: segmentOf(task.name), after, stage };
    });
  return [...tasksIn(definition.tasks), ...tasksIn(definition.finally, LAST_STAGE)];
}

function valuesOf(node: NodeRecord): NodeValues {
  const { reason, results = [], artifacts } = endingOf(node) ?? {};
  const note = childNoteOf(node);
  const attempt = lastAttemptOf(node);
  const shown = (value: unknown) => (typeof value === 'string' ? value : JSON.stringify(value));
  // Tekton's artifacts only describe what a task used or made; nothing is stored.
  const described = (direction: 'inputs' | 'outputs') =>
    (artifacts?.[direction] ?? []).map(({ name, values }) => ({ name: `artifact ${name}`, value: shown(values) }));
  return {
    facts: namedValues({
      [note?.kind ?? 'Name']: note?.name,
      Reason: reason === 'Succeeded' ? undefined : reason || undefined,
    }),
    inputs: [...((attempt.notes?.get(PARAMS_NOTE) as readonly NamedValue[] | undefined) ?? []), ...described('inputs')],
    outputs: [...results.map(({ name, value }) => ({ name, value: shown(value) })), ...described('outputs')],
    artifacts: [],
  };
}
