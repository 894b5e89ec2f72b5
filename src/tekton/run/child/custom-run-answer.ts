import type { Interruption, Outcome } from '../../../kernel/index.ts';
import {
  ApiError,
  inform,
  isAlreadyThere,
  isNotFound,
  type ClusterAccess,
  type KubeObject,
} from '../../../kubernetes/index.ts';
import type { JsonObject } from '../../../manifests/index.ts';
import { onAbort, pause } from '../../../system/index.ts';
import type { RunEnding } from '../../journal.ts';
import { parseResult } from '../../results.ts';

interface CustomRun extends KubeObject {
  readonly status?: {
    readonly conditions?: readonly { type: string; status: string; reason?: string; message?: string }[];
    readonly results?: readonly { readonly name: string; readonly value?: string }[];
  };
}

interface Question {
  readonly name: string;
  readonly object: JsonObject;
  /** The same each time that this very task is taken up, and another after a retry of the run. */
  readonly mark: string;
  readonly interruption: () => Interruption | undefined;
}

const OWNER_LABEL = 'tekton.dev/pipelineRunUID';
const MARK = 'windlass.dev/created-by';
const DELETION_POLL_MS = 200;

const failure = (reason: string, message: string): Outcome<RunEnding> => ({
  phase: 'failed',
  message,
  result: { reason },
});

/** Makes the CustomRun, unless an earlier engine has, and waits for its end. An interruption cancels it; a halt leaves it be. */
export async function answerTo(
  cluster: ClusterAccess | undefined,
  question: Question,
  signal: AbortSignal,
): Promise<Outcome<RunEnding>> {
  if (!cluster) return failure('CreateRunFailed', 'a custom task needs a cluster');
  const { name } = question;
  const { customRuns } = cluster;
  try {
    await ask(cluster, question, signal);
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    const why = isNotFound(error) ? 'the cluster has no CustomRun kind' : error.message;
    return failure('CreateRunFailed', `CustomRun "${name}" can't be created: ${why}`);
  }
  const answer = await watchFor(cluster, name, signal);
  if (answer) return answer;

  const { cause = 'halt', message = '' } = question.interruption() ?? {};
  if (cause !== 'halt') {
    const how = ['stop', 'terminate'].includes(cause) ? 'been cancelled' : 'timed out';
    const statusMessage = `CustomRun cancelled as the PipelineRun it belongs to has ${how}.`;
    await customRuns.patch(name, { spec: { status: 'RunCancelled', statusMessage } }).catch((error: unknown) => {
      if (!isNotFound(error)) throw error;
    });
  }
  return cause === 'custom-run'
    ? failure('CustomRunTimedOut', message)
    : failure('CustomRunCancelled', `CustomRun "${name}" was cancelled: ${message}`);
}

/** The CustomRun from before a retry has the same name and the old answer, so it makes way. */
async function ask({ customRuns, owner }: ClusterAccess, { name, object, mark }: Question, signal: AbortSignal) {
  const written = object.metadata as Pick<KubeObject['metadata'], 'labels' | 'annotations'>;
  const annotations = { ...written.annotations, [MARK]: mark };
  for (; !signal.aborted; await pause(DELETION_POLL_MS, signal)) {
    try {
      await customRuns.create({ ...object, metadata: { ...written, annotations, ownerReferences: owner && [owner] } });
      return;
    } catch (error) {
      if (!isAlreadyThere(error)) throw error;
      const there = (await customRuns.find(name))?.metadata;
      if (!there) continue;
      if (there.labels?.[OWNER_LABEL] !== written.labels?.[OWNER_LABEL]) throw error;
      if (there.annotations?.[MARK] === mark) return;
      await customRuns.delete(name, { uid: there.uid });
    }
  }
}

/** Gives nothing if the signal is aborted first. */
async function watchFor({ customRuns }: ClusterAccess, name: string, signal: AbortSignal) {
  const over = new AbortController();
  const stopListening = onAbort(signal, () => over.abort());
  const deleted = failure('CustomRunDeleted', `CustomRun "${name}" was deleted before it finished`);
  try {
    return await new Promise<Outcome<RunEnding> | undefined>((resolve) => {
      onAbort(over.signal, () => resolve(undefined));
      const informer = inform(customRuns, {
        fieldSelector: `metadata.name=${name}`,
        signal: over.signal,
        onChange: (run) => {
          const outcome = outcomeOf(run);
          if (outcome) resolve(outcome);
        },
        onDelete: () => resolve(deleted),
        onError: (error) => {
          if (error instanceof ApiError && error.status === 403) resolve(failure('Failed', error.message));
        },
      });
      void informer.synced.then(() => [...informer.values()].length === 0 && resolve(deleted));
    });
  } finally {
    stopListening();
    over.abort();
  }
}

function outcomeOf({ status = {} }: CustomRun): Outcome<RunEnding> | undefined {
  const { status: verdict, reason, message } = status.conditions?.find(({ type }) => type === 'Succeeded') ?? {};
  // A CustomRun's results are all text, and Tekton takes those that spell a list for lists.
  const results = status.results?.map(({ name, value = '' }) => ({
    name,
    value: (value !== '[]' && parseResult('array', value)) || value,
  }));
  if (verdict === 'True') return { phase: 'succeeded', result: { reason: reason ?? 'Succeeded', results } };
  return verdict === 'False'
    ? { phase: 'failed', message, result: { reason: reason ?? 'Failed', results } }
    : undefined;
}
