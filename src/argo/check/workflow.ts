import { orFault } from '../../dialect/index.ts';
import { DiagnosticError, isObjectName, OBJECT_NAME_RULE, spanOf, type Report } from '../../manifests/index.ts';
import type { Document, Shelf } from '../model/shelf.ts';
import { Workflow, type Overrides } from '../model/workflow.ts';
import type { Mutex } from '../schema/policies.ts';
import { checkArguments, checkNoCycle, checkSupplied } from './arguments.ts';
import { checkHooks } from './call.ts';
import { checkPatch } from './pod.ts';
import { checkReferences } from './references.ts';
import { checkSize } from './size.ts';
import { any, ANY_CALL, ANY_VALUES, metricFrame, RECEIVER } from './stand-ins.ts';
import { checkRepository } from './stores.ts';
import { reportMissing, Survey, type CheckMode } from './survey.ts';
import { checkTemplate } from './template.ts';
import { unknownVolumes } from './volumes.ts';

const MAX_NAME_LENGTH = 63;
// A CronWorkflow's runs get a dash and a timestamp after its name.
const MAX_CRON_NAME_LENGTH = 52;

/** Gives undefined if the workflow's `workflowTemplateRef` wasn't supplied. */
export function checkWorkflow(
  shelf: Shelf,
  document: Document,
  overrides: Overrides,
  mode: CheckMode,
  report: Report,
): Survey | undefined {
  checkDocument(document, report);
  const workflow = orFault(() => new Workflow(shelf, document, overrides));
  if (workflow instanceof DiagnosticError) {
    reportMissing(workflow, mode, report);
    checkArguments(document.spec.arguments ?? {}, true, report);
    return undefined;
  }
  const survey = new Survey(workflow, mode, report);
  checkEntrypoint(survey);
  checkSpec(survey);
  checkRepository(survey);
  for (const callee of survey.reached) if (!survey.inlined.has(callee)) checkTemplate(survey, callee);
  if (!survey.isLibrary) warnOfDeadEnds(survey, overrides);
  return survey;
}

function checkDocument({ kind, resource: { name }, spec }: Document, report: Report): void {
  const longest = kind === 'CronWorkflow' ? MAX_CRON_NAME_LENGTH : MAX_NAME_LENGTH;
  if (name && name.value.length > longest) {
    report.error('invalid-name', name.span, `the name of a ${kind} may have at most ${longest} characters`);
  } else if (name?.value && !isObjectName(name.value)) {
    report.warning('invalid-name', name.span, `a cluster would refuse the name "${name.value}"`, OBJECT_NAME_RULE);
  }
  if (spec.workflowTemplateRef && spec.templates?.length) {
    const hint = 'call the other resource\'s templates with "templateRef" instead';
    report.error(
      'conflicting-fields',
      spanOf(spec, 'templates'),
      '"templates" can\'t be used with "workflowTemplateRef"',
      hint,
    );
  }
  for (const template of spec.templates ?? []) {
    if (!template.name) report.error('missing-field', spanOf(template), 'a template needs "name"');
  }
  for (const claim of spec.volumeClaimTemplates ?? []) {
    if (!claim.metadata?.name)
      report.error('missing-field', spanOf(claim), 'a volume claim template needs "metadata.name"');
  }
}

function checkEntrypoint(survey: Survey): void {
  const { workflow, report, isLibrary } = survey;
  const { entrypoint } = workflow.spec;
  if (isLibrary) return;
  if (!entrypoint) {
    const hint = 'name the template to start with, here or with --entrypoint';
    report.error('missing-field', spanOf(workflow.document.spec), 'the workflow needs "entrypoint"', hint);
    return;
  }
  const callee = survey.calleeOf({ template: entrypoint }, workflow.home);
  const supplied = { ...workflow.spec.arguments, parameters: workflow.parameters };
  const wayOut = (name: string) => `give it under the workflow's "arguments", or with -p ${name}=VALUE`;
  if (!callee) return;
  checkSupplied(callee.template, supplied, entrypoint.span, wayOut, report);
  checkSize(survey, callee);
}

function checkSpec(survey: Survey): void {
  const { workflow, report } = survey;
  const { parameters, home, document } = workflow;
  const bindings = { ...survey.bindings, keepsUnresolved: document.keepsUnresolved || home.keepsUnresolved };
  const { volumes, podSpecPatch, podMetadata, metrics, arguments: values, hooks, ...rest } = workflow.spec;
  checkArguments({ ...values, parameters }, document.kind !== 'CronWorkflow', report);
  checkNoCycle(parameters, 'workflow', report);
  checkHooks(survey, home, { hooks, onExit: rest.onExit }, bindings);
  checkPatch(podSpecPatch, report);

  const inAnyPod = { ...bindings, ...RECEIVER, inputs: ANY_VALUES, steps: any(ANY_CALL), tasks: any(ANY_CALL) };
  checkReferences([volumes, podSpecPatch, podMetadata], inAnyPod, report);
  checkReferences([parameters, values?.artifacts], { ...bindings, ...RECEIVER }, report);
  checkReferences(metrics, { ...bindings, ...metricFrame({}) }, report);
  // These are checked where they are used, in each template.
  const elsewhere = { templates: undefined, templateDefaults: undefined, retryStrategy: undefined };
  checkReferences({ ...rest, ...elsewhere }, bindings, report);
}

/** What Argo's validator passes, though the run can't get past it. */
function warnOfDeadEnds({ workflow: { spec }, reached, report }: Survey, { workspaces }: Overrides): void {
  const keyOf = ({ namespace, database, name }: Mutex) =>
    JSON.stringify([namespace?.value, database === true, name.value]);
  const held = new Set(spec.synchronization?.mutexes.map(keyOf));
  for (const { template } of reached) {
    for (const unknown of unknownVolumes(spec, template, workspaces)) report.add({ ...unknown, severity: 'warning' });
    for (const { name } of template.synchronization?.mutexes.filter((mutex) => held.has(keyOf(mutex))) ?? []) {
      const message = `the workflow holds the mutex "${name.value}" until it ends, so this template waits for ever`;
      report.warning('deadlock', name.span, message, 'take it in one place only');
    }
  }
}
