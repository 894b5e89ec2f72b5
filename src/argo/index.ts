// Argo Workflows. `schema` decodes its resources, `model` joins them and says what the journal holds, and `references`
// resolves `{{...}}`. `check` and `run` both stand on those, and `status` projects the journal into upstream's shape.
// `recall` joins a past run to its definitions, for `explain`, `only` and `portable`. `blueprint` describes a workflow
// before it runs, `cron` reads schedules, and `resource` does what upstream asks of kubectl.
import type { Dialect } from '../dialect/index.ts';
import type { Resource } from '../manifests/index.ts';
import { checkConditions } from './check/conditions.ts';
import { checkCron } from './check/cron.ts';
import { checkReferences } from './check/references.ts';
import { checkWorkflow } from './check/workflow.ts';
import { repositoryTexts } from './model/repository.ts';
import { Shelf, type Document } from './model/shelf.ts';
import { callsOf, hooksOf } from './model/template.ts';
import { prepare } from './program.ts';
import { loadExpressionsFor } from './references/expressions.ts';
import { retryRules } from './retry-rules.ts';
import { nodesById } from './status/nodes.ts';
import { outline } from './status/outline.ts';
import { workflowStatus } from './status/workflow.ts';

export const argo: Dialect = {
  async open(library, options, report) {
    const { start = {} } = options;
    const stored = (start.only ?? options.readsExports) ? await import('./recall/stored-templates.ts') : undefined;
    const shelf = new Shelf(stored?.withStoredTemplates(library) ?? library, options, report);
    const documents = [...shelf.documents.values()];
    await loadExpressionsFor([
      repositoryTexts(library),
      documents.map(({ spec, cron }) => cron ?? spec),
      shelf.eventBindings,
      start.params,
    ]);
    for (const document of documents) await checkConditions(document, report);
    const prepareAlone = start.only && (await (await import('./only/index.ts')).isolate(shelf, start.only));
    const definitions = documents.filter(({ kind }) => kind !== 'Workflow');
    const referred = new Set(documents.flatMap(namesReferredToBy));
    const isOutermost = ({ spec, resource }: Document) =>
      (spec.entrypoint ?? spec.workflowTemplateRef) && !referred.has(resource.name?.value ?? '');
    const resourcesOf = (some: readonly Document[]): Resource[] => some.map(({ resource }) => resource);
    return {
      runs: resourcesOf(documents.filter(({ kind }) => kind === 'Workflow')),
      definitions: resourcesOf(definitions),
      outermost: resourcesOf(definitions.filter(isOutermost)),
      check() {
        // One step needs none of the others to be sound.
        if (start.only) return;
        for (const document of documents) {
          // What the user supplies is for whatever gets started, and a template resource may not be that.
          const overrides = document.kind.endsWith('Template') ? {} : start;
          checkWorkflow(shelf, document, overrides, { starting: false }, report);
          if (document.cron) checkCron(document.cron, report);
        }
        for (const { event, submit } of shelf.eventBindings.values()) {
          const sources = submit?.arguments?.parameters?.map(({ valueFrom }) => valueFrom?.event);
          checkReferences([event, sources], { event: { data: {} } }, report);
        }
      },
      prepare(resource, start) {
        const document = shelf.documents.get(resource);
        return document && (prepareAlone ?? prepare)(shelf, document, start, report);
      },
      async inquire(resource, start, run) {
        const document = shelf.documents.get(resource);
        return document && (await import('./explain/index.ts')).inquire(shelf, document, start, run);
      },
      portability: async () => (await import('./portable/index.ts')).portabilityOf(shelf),
      async blueprints() {
        const { blueprintOf } = await import('./blueprint/index.ts');
        return (resource, start) => blueprintOf(shelf, resource, start);
      },
    };
  },
  status: workflowStatus,
  nodesById,
  retryRules,
  outline,
};

function namesReferredToBy({ spec, resource }: Document): string[] {
  const calls = (spec.templates ?? []).flatMap(callsOf);
  const callers = [...calls, ...[spec, ...calls].flatMap((owner) => [...hooksOf(owner).values()])];
  const refs = callers
    .flatMap(({ templateRef }) => templateRef?.name.value ?? [])
    .filter((name) => name !== resource.name?.value);
  return spec.workflowTemplateRef ? [...refs, spec.workflowTemplateRef.name.value] : refs;
}
