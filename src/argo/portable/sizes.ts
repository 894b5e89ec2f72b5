// What a run produced that would not have fitted on a cluster.
import { gzipSync } from 'node:zlib';
import { inBytes, jsonBytes, MAX_OBJECT_BYTES } from '../../dialect/sizes.ts';
import { pathOf, type NodeRecord } from '../../kernel/index.ts';
import type { JsonObject, Report, RuleCode, Span } from '../../manifests/index.ts';
import { inputsOf, isLoop, outputsOf, recorded } from '../model/journal.ts';
import type { BoundRun } from '../recall/bound-run.ts';
import { workflowStatus } from '../status/workflow.ts';
import { CACHE_KEY_RULE, isCacheKey } from './files.ts';

const MAX_RESULT_BYTES = 256 * 1024;
/** A pod gets a large template, with its inputs, through a ConfigMap. */
const MAX_CONFIG_MAP_BYTES = 2 ** 20;
const MAX_WORKFLOW_BYTES = 2 ** 20;
const MAX_DEPTH = 100;

export function checkSizes(boundRun: BoundRun, span: Span, report: Report): void {
  const { history, identity } = boundRun.run;
  const told = new Set<string>();
  const depths = new Map<NodeRecord | undefined, number>();
  for (const node of history.nodes.values()) {
    // The items of a loop would each say the same.
    const warn = (code: RuleCode, message: string, hint?: string) => {
      const { span: place } = boundRun.of(node).supply;
      const id = `${code} ${place.source.name} ${place.start}`;
      if (!told.has(id)) report.warning(code, place, `"${pathOf(node).slice(-200)}" ${message}`, hint);
      told.add(id);
    };
    const depth = (depths.get(node.parent) ?? -1) + Number(!isLoop(node) && node.parent?.kind !== 'Retry');
    depths.set(node, depth);
    if (depth === MAX_DEPTH + 1) warn('portable-depth', `is more than ${MAX_DEPTH} templates deep, where Argo stops`);
    const key = recorded(node, 'memo')?.key;
    if (key !== undefined && !isCacheKey(key))
      warn('portable-memoize-key', `has the key ${JSON.stringify(key.slice(0, 100))}, but ${CACHE_KEY_RULE}`);
    if (node.kind === 'Pod') checkPod(node, warn);
  }
  const workflow = workflowStatus(identity, history);
  if (jsonBytes(workflow) <= MAX_WORKFLOW_BYTES) return;
  const { nodes, ...status } = workflow.status as JsonObject;
  const size = jsonBytes({ ...workflow, status }) + (gzipSync(JSON.stringify(nodes)).length * 4) / 3;
  if (size <= MAX_WORKFLOW_BYTES) return;
  const message = `with its nodes compressed, the Workflow takes ${inBytes(size)}, and Argo keeps ${inBytes(MAX_WORKFLOW_BYTES)}`;
  report.warning('portable-status-size', span, message, 'Argo needs "nodeStatusOffLoad" and a database for this');
}

function checkPod(node: NodeRecord, warn: (code: RuleCode, message: string, hint: string) => void): void {
  const hint = 'pass large data as an artifact';
  const { result = '', parameters = [] } = outputsOf(node);
  const printed = Buffer.byteLength(result);
  if (printed > MAX_RESULT_BYTES)
    warn(
      'portable-result-size',
      `printed ${inBytes(printed)}, and Argo keeps only the last ${inBytes(MAX_RESULT_BYTES)} as its result`,
      hint,
    );
  const given = jsonBytes(inputsOf(node) ?? []);
  if (given > MAX_CONFIG_MAP_BYTES)
    warn(
      'portable-parameter-size',
      `got inputs of ${inBytes(given)}, and Argo can hand a pod ${inBytes(MAX_CONFIG_MAP_BYTES)}`,
      hint,
    );
  const made = jsonBytes(parameters);
  if (made > MAX_OBJECT_BYTES)
    warn(
      'portable-result-size',
      `gave outputs of ${inBytes(made)}, and a Kubernetes object holds ${inBytes(MAX_OBJECT_BYTES)}`,
      hint,
    );
}
