import { accountPullSecrets, configSourceFor, secondsInMs, type Program, type StartOptions } from '../dialect/index.ts';
import { ORIGIN, toJson, type JsonObject, type Report } from '../manifests/index.ts';
import { checkReadiness } from './check/readiness.ts';
import { checkStoresReady } from './check/stores.ts';
import type { Survey } from './check/survey.ts';
import { checkWorkflow } from './check/workflow.ts';
import type { RootInfo } from './model/journal.ts';
import { findRepository } from './model/repository.ts';
import { scopeNameOf, type Document, type Shelf } from './model/shelf.ts';
import { containersOf } from './model/template.ts';
import { mentionsIn } from './references/mentions.ts';
import { runWorkflow } from './run/workflow.ts';
import type { Template } from './schema/template.ts';

/** Checks a document against the user's options, and gives what the engine needs to run it. */
export function prepare(shelf: Shelf, document: Document, options: StartOptions, report: Report): Program | undefined {
  const errorsBefore = report.errorCount;
  const survey = checkWorkflow(shelf, document, options, { starting: true }, report);
  if (!survey) return undefined;
  const config = configSourceFor(document.resource, shelf.library, report);
  const repository = findRepository(survey.workflow, report);
  checkReadiness(survey, options, config);
  checkStoresReady(survey, repository, config);
  if (report.errorCount > errorsBefore) return undefined;

  const pullSecretsOf = (account: string) => accountPullSecrets(account, document.resource, shelf.library, report);
  const { workflow } = survey;
  const { spec } = workflow;
  const { name, generateName } = document.resource;
  const isRun = document.kind === 'Workflow';
  const prefix = !isRun && name ? `${name.value}-` : (generateName?.value ?? 'workflow-');
  const exact = isRun ? name?.value : undefined;
  // A template whose name is computed could be any of them.
  const everyTemplate = () => [...shelf.documents.values()].flatMap(({ templates }) => [...templates.values()]);
  const templates = [
    ...[...survey.reached].map(({ template }) => template),
    ...(survey.hasBlindSpot ? everyTemplate() : []),
  ];
  const {
    secondsAfterCompletion = spec.ttlSecondsAfterFinished,
    secondsAfterSuccess,
    secondsAfterFailure,
  } = spec.ttlStrategy ?? {};
  const inMs = (seconds = secondsAfterCompletion) => secondsInMs(seconds);
  return {
    kind: 'Workflow',
    name: exact === undefined ? { prefix } : { exact },
    takes: { params: parametersTaken(survey, templates), workspaces: volumesTaken(templates), resources: [] },
    hasDaemons: templates.some(({ daemon }) => daemon),
    ttlMs: { succeeded: inMs(secondsAfterSuccess), failed: inMs(secondsAfterFailure) },
    root: (identity) => ({
      name: identity.name,
      kind: 'Workflow',
      info: { ...rootInfoOf(survey, exact === undefined ? prefix : undefined), artifactRepositoryRef: repository?.ref },
      startsSuspended: spec.suspend,
      body: (scope) =>
        runWorkflow(scope, { identity, workflow, config, pullSecretsOf, repository, folders: options.workspaces }),
    }),
  };
}

/** Those that are declared, those that a template reads all the same, and the inputs that they could fill. */
function parametersTaken(survey: Survey, templates: readonly Template[]): string[] {
  const { document, home, spec, parameters } = survey.workflow;
  const declared = [document, home].flatMap((each) => each.spec.arguments?.parameters ?? []);
  const fed = [spec.entrypoint, spec.onExit].flatMap(
    (template) => survey.calleeOf({ template }, home)?.template.inputs?.parameters ?? [],
  );
  const read = [...templates, { ...spec, templates: undefined }, parameters]
    .flatMap(mentionsIn)
    .filter(([root, family]) => root === 'workflow' && family === 'parameters')
    // What reads them all, or by a computed name, may read any.
    .flatMap(([, , name]) => (name && name !== 'json' ? name : parameters.map((each) => each.name.value)));
  return [...new Set([...[...declared, ...fed].map(({ name }) => name.value), ...read])];
}

function volumesTaken(templates: readonly Template[]): string[] {
  return [
    ...new Set(
      templates.flatMap(containersOf).flatMap(({ volumeMounts = [] }) => volumeMounts.map(({ name }) => name.value)),
    ),
  ];
}

function rootInfoOf(
  { workflow: { document, home, spec }, reached, inlined }: Survey,
  generateName: string | undefined,
): RootInfo {
  const jsonOf = ({ spec }: Document) => toJson(spec[ORIGIN]);
  const { kind, resource } = document;
  const isTemplate = kind.endsWith('Template');
  const asSubmitted: JsonObject = isTemplate
    ? {
        workflowTemplateRef: {
          name: resource.name?.value,
          clusterScope: kind === 'ClusterWorkflowTemplate' || undefined,
        },
      }
    : jsonOf(document);
  const borrowed = [...reached].filter((callee) => callee.home !== home && !inlined.has(callee));
  const stored = borrowed.map(
    ({ home, written }) => [`${scopeNameOf(home)}/${written.name?.value}`, toJson(written[ORIGIN])] as const,
  );
  return {
    generateName,
    spec: { ...asSubmitted, entrypoint: spec.entrypoint?.value },
    storedWorkflowTemplateSpec: isTemplate || home !== document ? { ...jsonOf(home), ...jsonOf(document) } : undefined,
    storedTemplates: stored.length > 0 ? Object.fromEntries(stored) : undefined,
  };
}
