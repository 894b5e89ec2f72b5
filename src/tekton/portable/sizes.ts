// What a run wrote that would not have fitted on a cluster.
import type { RecordedRun } from '../../dialect/explain/inquiry.ts';
import { byName } from '../../dialect/index.ts';
import { inBytes, jsonBytes, MAX_OBJECT_BYTES } from '../../dialect/sizes.ts';
import { pathOf } from '../../kernel/index.ts';
import type { Report, RuleCode, Span } from '../../manifests/index.ts';
import type { PodResult } from '../../pod/index.ts';
import { ARTIFACTS_OUTPUT } from '../layout.ts';
import type { BoundNode, BoundRun } from '../recall/bound-run.ts';
import { shown } from '../recall/values.ts';
import { resourceOf } from '../status/resource.ts';
import type { Flags } from './gates.ts';

/** The kubelet's limits on termination messages: for one container, and shared evenly among a pod's. */
const MAX_MESSAGE_BYTES = 4096;
const MAX_POD_MESSAGE_BYTES = 12 * 1024;
const STARTED_AT = { key: 'StartedAt', value: '2006-01-02T15:04:05.000Z', type: 3 };

export function checkSizes(run: RecordedRun, boundRun: BoundRun, flags: Flags, span: Span, report: Report): void {
  const told = new Set<Span>();
  // A matrix or a retry would say the same many times.
  const warn = (code: RuleCode, place: Span, message: string, hint: string) => {
    if (!told.has(place)) report.warning(code, place, message, hint);
    told.add(place);
  };
  for (const node of run.history.nodes.values()) {
    if (!node.pod) continue;
    const bound = boundRun.of(node);
    const excess = excessOfResults(node.pod, bound, flags);
    if (excess) {
      const place = byName(bound.task?.call.definition.spec.results).get(excess.name)?.name.span;
      const hint = 'pass it in a workspace, or add the "feature-flags" ConfigMap if your cluster allows more';
      warn(
        'portable-result-size',
        place ?? bound.site?.task.name.span ?? span,
        `"${pathOf(node)}" ${excess.why}`,
        hint,
      );
    }
    const size = bytesOfParams(bound);
    if (size > MAX_OBJECT_BYTES)
      warn(
        'portable-parameter-size',
        bound.site?.task.name.span ?? span,
        tooLarge(`the params of "${pathOf(node)}"`, size),
        'pass large data in a workspace',
      );
  }
  const size = jsonBytes(resourceOf(run.identity, run.history));
  if (size > MAX_OBJECT_BYTES) report.warning('portable-status-size', span, tooLarge('the run and its status', size));
}

function tooLarge(what: string, size: number): string {
  return `${what} take ${inBytes(size)}, and a Kubernetes object holds ${inBytes(MAX_OBJECT_BYTES)}`;
}

function bytesOfParams({ task }: BoundNode): number {
  const names = [...(task?.call.params.keys() ?? [])];
  return names.reduce(
    (sum, name) => sum + Buffer.byteLength((task && shown(task.bindings.params.get(name), task.bindings)) ?? ''),
    0,
  );
}

/** Each step reports all of the task's results that exist by its end, so the last one carries them all. */
function excessOfResults({ outputs = [], containers }: PodResult, { task }: BoundNode, flags: Flags) {
  const entriesOf = (written: PodResult['outputs'] = []) =>
    written.filter(({ name }) => name !== ARTIFACTS_OUTPUT).map(({ name, value }) => ({ key: name, value, type: 1 }));
  const steps = containers.filter(({ role }) => role === 'main');
  const messages = steps.map((step, index) =>
    entriesOf([...(step.outputs ?? []), ...(index === steps.length - 1 ? outputs : [])]),
  );
  const largestOf = (entries: ReturnType<typeof entriesOf>) =>
    entries.toSorted((a, b) => b.value.length - a.value.length)[0];
  if (flags('results-from') === 'sidecar-logs') {
    const limit = Number(flags('max-result-size') ?? MAX_MESSAGE_BYTES);
    const { key: name = '', value = '' } = largestOf(messages.flat()) ?? {};
    const size = Buffer.byteLength(value);
    return size > limit
      ? { name, why: `wrote ${inBytes(size)} to result "${name}", and max-result-size is ${inBytes(limit)}` }
      : undefined;
  }
  // Tekton adds an init container, and another if there are scripts.
  const count =
    containers.length + 1 + Number([...(task?.steps ?? []), ...(task?.sidecars ?? [])].some(({ spec }) => spec.script));
  const limit = Math.min(MAX_MESSAGE_BYTES, MAX_POD_MESSAGE_BYTES / count);
  for (const entries of messages) {
    const [size, name] = [jsonBytes([...entries, STARTED_AT]), largestOf(entries)?.key];
    if (name === undefined || size <= limit) continue;
    const room = `Tekton has room for ${inBytes(limit)} in a pod of ${count} containers`;
    return { name, why: `wrote results that take ${inBytes(size)}, most of them in "${name}"; ${room}` };
  }
  return undefined;
}
