// What a cluster refuses until its "feature-flags" ConfigMap allows it.
import { spanOf, type Report, type Span } from '../../manifests/index.ts';
import { CelGuard, type Guard } from '../schema/guards.ts';
import type { ParamSpec } from '../schema/params.ts';
import { allTasksOf, type PipelineSpec } from '../schema/pipeline.ts';
import type { Ref } from '../schema/ref.ts';
import type { TaskSpec } from '../schema/task.ts';
import { matchesIn } from '../variables/match.ts';
import { spanOfReference } from '../variables/parse.ts';

/** The value of one of Tekton's feature flags, if the user supplied its ConfigMap. */
export type Flags = (name: string) => string | undefined;

const ALPHA = 'enable-api-fields';

export class Gates {
  readonly #flags: Flags;
  readonly #report: Report;

  constructor(flags: Flags, report: Report) {
    this.#flags = flags;
    this.#report = report;
  }

  task({ params, steps = [] }: TaskSpec): void {
    this.params(params);
    for (const step of steps) {
      for (const field of ['stdoutConfig', 'stderrConfig'] as const)
        if (step[field]) this.need(ALPHA, `"${field}"`, spanOf(step, field));
      this.#guards(step.when);
      this.ref(step.ref);
    }
    this.#artifacts(steps);
  }

  pipeline(spec: PipelineSpec): void {
    this.params(spec.params);
    for (const task of allTasksOf(spec)) {
      for (const field of ['pipelineRef', 'pipelineSpec'] as const)
        if (task[field]) this.need(ALPHA, 'a pipeline in a pipeline', spanOf(task, field));
      this.#guards(task.when);
      this.ref(task.taskRef ?? task.pipelineRef);
      this.#artifacts(task.params);
    }
  }

  params(params: readonly ParamSpec[] = []): void {
    for (const param of params) if (param.enum?.length) this.need('enable-param-enum', '"enum"', spanOf(param, 'enum'));
  }

  ref(ref: Ref | undefined): void {
    if (ref?.resolver && ref.name) this.need('enable-concise-resolver-syntax', 'a URL as "name"', ref.name.span);
  }

  need(flag: string, what: string, span: Span): void {
    const wanted = flag === ALPHA ? 'alpha' : 'true';
    if (this.#flags(flag)?.toLowerCase() === wanted) return;
    const hint = 'if your cluster sets that, add its "feature-flags" ConfigMap to the files';
    this.#report.warning('portable-feature-gate', span, `Tekton refuses ${what} without ${flag}: "${wanted}"`, hint);
  }

  #guards(guards: readonly Guard[] = []): void {
    for (const guard of guards)
      if (guard instanceof CelGuard) this.need('enable-cel-in-whenexpression', 'CEL', guard.cel.span);
  }

  #artifacts(written: unknown): void {
    for (const { variable, reference } of matchesIn(written)) {
      if (/artifacts\.path$|^(?:steps\.STEP|tasks\.TASK)\.\{inputs/.test(variable.pattern))
        this.need('enable-artifacts', 'artifacts', spanOfReference(reference));
    }
  }
}
