import { promisify } from 'node:util';
import { gunzipSync, gzip } from 'node:zlib';
import { formatTime } from '../../dialect/index.ts';
import type { KubeObject } from '../../kubernetes/index.ts';
import { listAt, textAt, valueAt, type JsonObject } from '../../manifests/index.ts';
import type { ControlledKind, Standing } from './kind.ts';

const PREFIX = 'workflows.argoproj.io';
export const INSTANCE_LABEL = `${PREFIX}/controller-instanceid`;
const ENDS = ['Succeeded', 'Failed', 'Error'];
const ENDINGS = new Map<string | undefined, Standing['ending']>([
  ['Stop', 'stop'],
  ['Terminate', 'terminate'],
]);
/** More than a status that fits is likely to unpack to. Anyone who can edit the Workflow can put a bomb there. */
const MAX_NODES_BYTES = 32 * 2 ** 20;

export function isOfInstance({ metadata }: KubeObject, instanceId: string | undefined): boolean {
  return (metadata.labels?.[INSTANCE_LABEL] || undefined) === instanceId;
}

export const WORKFLOW: ControlledKind = {
  kind: 'Workflow',
  group: 'argoproj.io',
  type: { apiVersion: 'argoproj.io/v1alpha1', plural: 'workflows' },
  isOurs: isOfInstance,
  standingOf({ spec, status }) {
    const phase = textAt(status, 'phase') ?? '';
    const at = Date.parse(textAt(status, 'finishedAt') ?? '') || 0;
    const end = ENDS.includes(phase) ? { succeeded: phase === 'Succeeded', at } : undefined;
    return {
      hasBegun: end !== undefined || textAt(status, 'startedAt') !== undefined,
      end,
      ending: ENDINGS.get(textAt(spec, 'shutdown')),
      isSuspended: spec?.suspend === true,
      resumed: end ? undefined : resumedIn(status),
    };
  },
  accountOf: ({ spec }) => textAt(spec, 'serviceAccountName') ?? 'default',
  failure({ spec, status }, message, cause) {
    const now = formatTime(Date.now());
    const phase = cause ? 'Failed' : 'Error';
    const conditions = [
      { type: 'Completed', status: 'True' },
      ...(cause ? [{ type: 'SpecError', status: 'True', message }] : []),
    ];
    const startedAt = textAt(status, 'startedAt') ?? now;
    const seconds =
      valueAt(spec, 'ttlStrategy', 'secondsAfterFailure') ?? valueAt(spec, 'ttlStrategy', 'secondsAfterCompletion');
    return {
      ttlMs: typeof seconds === 'number' ? seconds * 1000 : undefined,
      labels: { [`${PREFIX}/phase`]: phase, [`${PREFIX}/completed`]: 'true' },
      status: {
        ...status,
        phase,
        message: cause ? `invalid spec: ${message}` : message,
        conditions,
        startedAt,
        finishedAt: now,
      },
    };
  },
  eventOf(status) {
    const { phase } = status;
    if (phase === 'Running') return { type: 'Normal', reason: 'WorkflowRunning', message: 'Workflow Running' };
    if (phase === 'Succeeded') return { type: 'Normal', reason: 'WorkflowSucceeded', message: 'Workflow completed' };
    if (phase === 'Pending') return undefined;
    return { type: 'Warning', reason: 'WorkflowFailed', message: textAt(status, 'message') ?? '' };
  },
  async compress({ nodes, ...status }) {
    return { ...status, compressedNodes: (await promisify(gzip)(JSON.stringify(nodes ?? {}))).toString('base64') };
  },
  thin(status, most) {
    // What is still open can be acted on, and what went wrong is what people look for.
    const rankOf = ({ phase }: JsonObject) =>
      phase === 'Running' ? 0 : phase === 'Failed' || phase === 'Error' ? 1 : 2;
    const all = Object.entries(status.nodes ?? {}) as [string, JsonObject][];
    const kept = new Map(all.toSorted(([, a], [, b]) => rankOf(a) - rankOf(b)).slice(0, most));
    // Upstream's clients follow these without looking.
    const among = (ids: unknown) => (ids as string[] | undefined)?.filter((id) => kept.has(id));
    const nodes = [...kept].map(
      ([id, node]) =>
        [id, { ...node, children: among(node.children), outboundNodes: among(node.outboundNodes) }] as const,
    );
    const omitted = { storedTemplates: undefined, storedWorkflowTemplateSpec: undefined, synchronization: undefined };
    return { ...status, ...omitted, nodes: Object.fromEntries(nodes), outputs: most > 1 ? status.outputs : undefined };
  },
};

/** `argo resume` releases a node by writing its end into the status, and `argo stop` and `argo node set` do likewise. */
function resumedIn(status: JsonObject | undefined): Standing['resumed'] {
  const nodes = status?.nodes ?? unpack(textAt(status, 'compressedNodes'));
  return Object.entries(nodes ?? {})
    .filter(([, node]) => textAt(node, 'type') === 'Suspend')
    .map(([id, node]) => ({
      id,
      phase: textAt(node, 'phase') ?? '',
      message: textAt(node, 'message'),
      values: listAt(node, 'outputs', 'parameters').flatMap((parameter) => {
        const [name, value] = [textAt(parameter, 'name'), valueAt(parameter, 'value')];
        return name !== undefined && typeof value === 'string' ? { name, value } : [];
      }),
    }))
    .filter(({ phase, values }) => ENDS.includes(phase) || values.length > 0);
}

function unpack(compressed: string | undefined): JsonObject | undefined {
  try {
    const bytes = compressed && gunzipSync(Buffer.from(compressed, 'base64'), { maxOutputLength: MAX_NODES_BYTES });
    return bytes && bytes.includes('"Suspend"') ? (JSON.parse(bytes.toString()) as JsonObject) : undefined;
  } catch {
    return undefined;
  }
}
