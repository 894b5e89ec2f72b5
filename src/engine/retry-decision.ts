// Decides a retry from a history and programs alone, so it serves wherever those are kept.
import { configSourceFor, type RunIdentity } from '../dialect/index.ts';
import { planRetry, type History, type RetryPlan, type RetryRequest } from '../kernel/index.ts';
import { dialectOf } from './dialects.ts';
import { UsageError } from './errors.ts';
import type { PreparedRun } from './input/selection.ts';
import { maskerOf } from './masking.ts';

export interface RetryChoices extends Pick<RetryRequest, 'allFailures' | 'keepsChanged'> {
  /** The keys of nodes to run again, however they ended. */
  readonly from?: (history: History) => Iterable<string>;
  /** As in Argo: both together name nodes to run again, and either alone does nothing. */
  readonly restartSuccessful?: boolean;
  readonly nodeFieldSelector?: string;
}

interface RetriedRun {
  readonly identity: RunIdentity;
  readonly history: History;
  readonly before: PreparedRun;
  /** Left out, nothing was edited. */
  readonly after?: PreparedRun;
}

/** Gives undefined if the run succeeded and nothing calls for running any of it again. */
export async function decideRetry(run: RetriedRun, choices: RetryChoices): Promise<RetryPlan | undefined> {
  const { identity, history, before, after } = run;
  const rules = (await dialectOf(before.resource.group)).retryRules;
  const forced = new Map([...(choices.from?.(history) ?? [])].map((key) => [key, 'you asked for it']));
  const { restartSuccessful, nodeFieldSelector } = choices;
  if (restartSuccessful && nodeFieldSelector) {
    const keys = rules?.select(identity, history, nodeFieldSelector);
    if (!keys) throw new UsageError(`"${nodeFieldSelector}" is no selector of a Workflow's nodes; write FIELD=VALUE`);
    for (const key of keys) forced.set(key, 'the selector matches it');
  }
  const masker = maskerOf((after ?? before).project.library);
  return planRetry({
    history,
    before: versionOf(before, identity),
    after: after && versionOf(after, identity),
    forced,
    allFailures: choices.allFailures,
    keepsChanged: choices.keepsChanged,
    lost: { work: rules?.lostWork(history), claims: history.root?.outcome?.phase === 'succeeded' },
    now: Date.now(),
    mask: (text) => masker.maskText(text),
  });
}

export function versionOf({ program, resource, project }: PreparedRun, identity: RunIdentity): RetryRequest['before'] {
  return { root: program.root(identity), config: configSourceFor(resource, project.library) };
}
