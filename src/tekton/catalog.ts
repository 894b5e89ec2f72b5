import type { Catalog, CheckOptions } from '../dialect/index.ts';
import type { Library, Report } from '../manifests/index.ts';
import type { OutermostSetup } from './bind/outermost.ts';
import { checkCel, checkResource } from './check/index.ts';
import { Definitions } from './definitions.ts';
import { prepare } from './program.ts';
import { allTasksOf, type PipelineSpec } from './schema/pipeline.ts';
import type { Ref } from './schema/ref.ts';

export async function openCatalog(library: Library, options: CheckOptions, report: Report): Promise<Catalog> {
  const definitions = new Definitions(library, report);
  const only = options.start?.only;
  const exports = (only ?? options.readsExports) ? await import('./recall/export.ts') : undefined;
  const isolate = only && (await import('./only/index.ts')).isolate;
  const setup: OutermostSetup = { definitions, options, report, isolate };
  const ofKind = (...kinds: string[]) => definitions.resources.filter(({ kind }) => kinds.includes(kind.value));
  await checkCel(definitions.resources, setup);
  const runs = ofKind('TaskRun', 'PipelineRun');
  const startable = ofKind('Pipeline', 'Task', 'ClusterTask');
  const used = new Set(
    ofKind('Pipeline').flatMap((resource) => referredToBy(definitions.read(resource, 'Pipeline')?.spec)),
  );
  return {
    runs: exports?.outermostRuns(runs, library) ?? runs,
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
