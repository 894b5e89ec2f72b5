import {
  LAST_STAGE,
  namedValues,
  notedPlan,
  type NodeArtifact,
  type NodeValues,
  type Outline,
  type Placing,
  type Role,
} from '../../dialect/index.ts';
import type { History, NodeRecord } from '../../kernel/index.ts';
import {
  addressOf,
  deletedIn,
  infoOf,
  inputsOf,
  lastAttemptOf,
  outputsOf,
  recorded,
  type Artifact,
  type Outputs,
} from '../model/journal.ts';
import { globalsOf } from './workflow.ts';

export const outline: Outline = { placeOf, planOf: (node) => notedPlan(node) ?? [], valuesOf };

const ROLES = new Map<string, Role>([
  ['Workflow', 'group'],
  ['Steps', 'group'],
  ['DAG', 'group'],
  ['StepLoop', 'fan'],
  ['TaskGroup', 'fan'],
  ['Retry', 'retry'],
  ['Suspend', 'approval'],
]);

function placeOf(node: NodeRecord): Placing {
  const { after, group, hookOf } = infoOf(node);
  const role = node.ip === undefined ? (ROLES.get(node.kind) ?? 'task') : 'daemon';
  const title = recorded(node, 'displayName');
  if (hookOf === undefined) return { role, title, after, stage: group };
  if (node.parent?.parent) return { role, title, after: [hookOf], stage: group };
  // The workflow's own hooks are named after the run.
  const suffix = node.name.slice(hookOf.length + 1);
  return { role, title: title ?? suffix, stage: suffix === 'onExit' ? LAST_STAGE : undefined };
}

function valuesOf(node: NodeRecord, history: History): NodeValues {
  const { template, templateRef } = infoOf(node);
  const outputs = node.parent ? outputsOf(node) : outputsOfRun(node, history);
  const attempt = lastAttemptOf(node);
  const deleted = deletedIn(history);
  const listed = (direction: NodeArtifact['direction'], artifacts: readonly Artifact[] = []) =>
    artifacts.map(({ name, location }) => ({ name, direction, location, deleted: deleted.has(addressOf(location)) }));
  const memo = recorded(node, 'memo');
  return {
    facts: namedValues({
      Template: templateRef ? `${templateRef.name}/${templateRef.template}` : template,
      Cache: memo && `${memo.hit ? 'hit' : 'miss'} in ${memo.cacheName}`,
      Address: node.ip,
    }),
    inputs: (node.parent ? inputsOf(node) : recorded(node, 'parameters')) ?? [],
    outputs: [...(outputs.parameters ?? []), ...namedValues({ result: outputs.result })],
    artifacts: [...listed('input', recorded(attempt, 'inputArtifacts')), ...listed('output', outputs.artifacts)],
  };
}

/** The globals, and the outputs of an entrypoint that views show as the run itself. */
function outputsOfRun(root: NodeRecord, history: History): Outputs {
  const both = [outputsOf(root.children.find(({ transparent }) => transparent)), globalsOf(history)];
  const distinct = <T extends { readonly name: string }>(all: T[]) => [
    ...new Map(all.map((each) => [each.name, each])).values(),
  ];
  return {
    parameters: distinct(both.flatMap(({ parameters = [] }) => parameters)),
    artifacts: distinct(both.flatMap(({ artifacts = [] }) => artifacts)),
  };
}
