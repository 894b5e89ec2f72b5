import { formatDuration } from '../../../dialect/index.ts';
import { TIMEOUTS } from '../../journal.ts';
import type { Timeouts } from '../../schema/runs.ts';

/**
 * A run's three deadlines. Of `tasks` and `finally`, one that is left out gets what the other leaves of the whole.
 * Zero is no limit, also where it is what is left.
 */
export function deadlinesOf(name: string, { pipeline = 0, tasks, finally: final }: Timeouts) {
  const rest = (other: number | undefined) => (pipeline && other ? pipeline - other : 0);
  const deadline = (cause: string, ms: number, what: string) => ({
    cause,
    afterMs: ms || undefined,
    message: `PipelineRun "${name}" ${what} within "${formatDuration(ms)}"`,
  });
  return {
    pipeline: deadline(TIMEOUTS.pipeline, pipeline, 'failed to finish'),
    tasks: deadline(TIMEOUTS.tasks, tasks ?? rest(final), 'failed due to tasks failed to finish'),
    finally: deadline(TIMEOUTS.finally, final ?? rest(tasks), 'failed to finish its finally tasks'),
  };
}
