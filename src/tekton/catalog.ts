import type { Catalog, CheckOptions } from '../dialect/index.ts';
import { instancesIn, type Library, type Report, type Resource } from '../manifests/index.ts';
import { celProblem } from '../pod/index.ts';
import type { Setup } from './bind/call.ts';
import type { OutermostSetup } from './bind/outermost.ts';
import { uncalled } from './bind/task.ts';
import { checkPipeline } from './check/pipeline.ts';
import { checkRun } from './check/run.ts';
import { checkStepAction, checkTask } from './check/task.ts';
import { Definitions } from './definitions.ts';
import { prepare } from './program.ts';
import { CelGuard } from './schema/guards.ts';
import { allTasksOf, type PipelineSpec } from './schema/pipeline.ts';
import type { Ref } from './schema/ref.ts';

export async function openCatalog(library: Library, options: CheckOptions, report: Report): Promise<Catalog> {
  const definitions = new Definitions(library, report);
  const only = options.start?.only;
  const exports = (only ?? options.readsExports) ? await import('./explain/index.ts') : undefined;
  const setup: OutermostSetup = { definitions, options, report, isolate: exports?.isolate };
  const ofKind = (...kinds: string[]) => definitions.resources.filter(({ kind }) => kinds.includes(kind.value));
  await checkCel(definitions.resources, setup);
  const runs = ofKind('TaskRun', 'PipelineRun');
  const startable = ofKind('Pipeline', 'Task', 'ClusterTask');
  const used = new Set(
    ofKind('Pipeline').flatMap((resource) => referredToBy(definitions.read(resource, 'Pipeline')?.spec)),
  );
  return {
    runs: exports?.outermostRuns(runs, setup) ?? runs,
    definitions: startable,
    outermost: startable.filter(
      ({ kind, name }) => !used.has(`${kind.value === 'Pipeline' ? 'pipeline' : 'task'}/${name?.value}`),
    ),
    // One task needs none of the others to be sound.
    check: () => (only ? [] : definitions.resources).forEach((resource) => checkResource(resource, setup)),
    async admit(resource) {
      definitions.admit(resource, report);
      await checkCel([resource], setup);
      checkResource(resource, setup);
    },
    prepare: (resource, startOptions) => prepare(resource, startOptions, setup),
    inquire: async (resource, start, run) => (await import('./explain/index.ts')).inquire(resource, start, setup, run),
    portability: async () => (await import('./portable/index.ts')).portabilityOf(setup),
    async blueprints() {
      const { blueprintOf } = await import('./blueprint/index.ts');
      return (resource, start) => blueprintOf(resource, start, setup);
    },
  };
}

function checkResource(resource: Resource, setup: Setup): void {
  const { definitions } = setup;
  const task = definitions.readTask(resource) ?? definitions.read(resource, 'Condition');
  const pipeline = definitions.read(resource, 'Pipeline');
  const action = definitions.read(resource, 'StepAction');
  if (task) checkTask(uncalled(task), setup);
  else if (pipeline) checkPipeline({ ...uncalled(pipeline), resources: new Map() }, setup);
  else if (action) checkStepAction(action, setup);
  else checkRun(resource, setup);
}

/** Here and not in `check`, because CEL's parser is loaded only for files that need it. */
async function checkCel(resources: readonly Resource[], { definitions, report }: Setup): Promise<void> {
  for (const resource of resources) {
    const { source, start, end } = resource.node;
    if (!/\bcel\b/i.test(source.text.slice(start, end))) continue;
    for (const { cel } of instancesIn(definitions.specOf(resource), CelGuard)) {
      const fault = await celProblem(cel.value);
      const hint = /(?:^|[^'"])\$\(/.test(cel.value)
        ? `a reference must stand inside quotes, as in '$(params.NAME)'`
        : undefined;
      if (fault) report.error('invalid-expression', cel.span, `invalid CEL: ${fault}`, hint);
    }
  }
}

function referredToBy(spec: PipelineSpec | undefined): string[] {
  return (spec ? allTasksOf(spec) : []).flatMap(({ taskRef, pipelineRef, pipelineSpec }) => [
    `task/${nameIn(taskRef)}`,
    `pipeline/${nameIn(pipelineRef)}`,
    ...referredToBy(pipelineSpec),
  ]);
}

function nameIn(ref: Ref | undefined): string | undefined {
  if (ref?.resolver?.value !== 'cluster') return ref?.bundle ? undefined : ref?.name?.value;
  const given = ref.params?.find(({ name }) => name.value === 'name')?.value;
  return given?.type === 'string' ? given.text.value : undefined;
}
