// How large a run may be. docs/limits.md states the same figures.
import { DiagnosticError, type Span } from '../manifests/index.ts';
import { withCommas } from '../text/index.ts';
import { isChildPipeline, type PipelineTask } from './schema/pipeline.ts';

/** TaskRuns, child PipelineRuns and further attempts. */
export const MAX_RUNS = 1_200_000;
/** All that are ready start at once, and each takes much more memory than a TaskRun. */
const MAX_CHILD_PIPELINES = 20_000;

/** Counts what a PipelineRun starts, however deep. */
export class Size {
  runs = 0;
  pipelines = 0;

  /** Without what its child pipelines start in turn. */
  static ofTask(task: PipelineTask, combinations: number): Size {
    return Object.assign(new Size(), { runs: combinations, pipelines: isChildPipeline(task) ? combinations : 0 });
  }

  add({ runs, pipelines }: Size): void {
    this.runs += runs;
    this.pipelines += pipelines;
  }

  /** Blames the task at `span` if a limit has been passed. */
  faultAt(span: Span): DiagnosticError | undefined {
    if (this.pipelines <= MAX_CHILD_PIPELINES && this.runs <= MAX_RUNS) return undefined;
    const [what, limit] = this.runs > MAX_RUNS ? ['tasks', MAX_RUNS] : ['child pipelines', MAX_CHILD_PIPELINES];
    const message = `with this, the run has more ${what} than the limit of ${withCommas(limit)}`;
    return new DiagnosticError('too-large', span, message, 'matrices and pipelines inside pipelines multiply');
  }
}
