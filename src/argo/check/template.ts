import { s, spanOf, type Report } from '../../manifests/index.ts';
import { BODIES, bodyOf, makesPod, traitsOf } from '../model/bodies.ts';
import { durationMs, naturalNumber, retryPolicy, waitMs } from '../model/settings.ts';
import type { Callee } from '../model/workflow.ts';
import type { Bindings } from '../references/bindings.ts';
import type { RetryStrategy } from '../schema/policies.ts';
import type { Template } from '../schema/template.ts';
import { checkDag } from './dag.ts';
import { checkPod } from './pod.ts';
import { checkReferences, checkSetting } from './references.ts';
import { metricFrame, RECEIVER, templateFrames } from './stand-ins.ts';
import { checkSteps } from './steps.ts';
import type { Survey } from './survey.ts';
import { checkValues } from './values.ts';

/** `around` is given for an inline template. */
export function checkTemplate(survey: Survey, { template, written, home }: Callee, around?: Bindings): void {
  const { report } = survey;
  const own = { ...templateFrames(template, around ?? survey.bindings), keepsUnresolved: home.keepsUnresolved };
  const { steps, dag, outputs, metrics, retryStrategy, http, data, ...rest } = template;
  checkShape(written, report);
  checkValues(template, around !== undefined, report);
  checkSettings(template, report);
  if (makesPod(template)) checkPod(template, report);

  const check = { survey, home, checkInline: (callee: Callee, seen: Bindings) => checkTemplate(survey, callee, seen) };
  const atTheEnd = steps ? checkSteps(check, template, own) : dag ? checkDag(check, dag, own) : own;
  checkReferences(outputs, atTheEnd, report);
  checkReferences(metrics, { ...atTheEnd, ...metricFrame(template), retry: RECEIVER.retry }, report);
  checkReferences(http?.successCondition, { ...own, http: { request: {}, response: {} } }, report);
  checkReferences(data?.transformation, { ...own, data: { data: [] } }, report);
  checkReferences([rest, retryStrategy, { ...http, successCondition: undefined }, data?.source], own, report);
}

const POD_ONLY = ['daemon', 'sidecars', 'initContainers', 'podSpecPatch'] as const;

/** Judged as written: upstream lets `templateDefaults` give any field to any template. */
function checkShape(template: Template, report: Report): void {
  const body = bodyOf(template);
  s.checkAtMostOne(template, BODIES, report);
  if (!body) {
    report.error(
      'missing-field',
      spanOf(template, 'name'),
      'this template has no body',
      `give it one of ${BODIES.join(', ')}`,
    );
    return;
  }
  const refuse = (field: keyof Template & string) => {
    if (template[field] !== undefined)
      report.error('misplaced-field', spanOf(template, field), `a ${body} template takes no "${field}"`);
  };
  if (!traitsOf(template).isLeaf) (['timeout', 'pendingTimeout'] as const).forEach(refuse);
  refuse(body === 'steps' || body === 'dag' ? 'activeDeadlineSeconds' : 'parallelism');
  if (body === 'http' || body === 'plugin') refuse('podResources');
  if (makesPod(template)) return;
  if (template.resourceClaims?.length) refuse('resourceClaims');
  for (const field of body === 'suspend' ? ([...POD_ONLY, 'activeDeadlineSeconds'] as const) : POD_ONLY) {
    if (template[field])
      report.warning(
        'ignored-field',
        spanOf(template, field),
        `a ${body} template makes no pod, so "${field}" has no effect`,
      );
  }
}

function checkSettings(
  { timeout, pendingTimeout, activeDeadlineSeconds, suspend, memoize, retryStrategy }: Template,
  report: Report,
): void {
  for (const duration of [timeout, pendingTimeout, memoize?.maxAge]) checkSetting(duration, durationMs, report);
  checkSetting(activeDeadlineSeconds, naturalNumber, report);
  checkSetting(suspend?.duration, waitMs, report);
  checkRetry(retryStrategy, report);
}

function checkRetry(strategy: RetryStrategy | undefined, report: Report): void {
  const { limit, backoff } = strategy ?? {};
  checkSetting(strategy?.retryPolicy, retryPolicy, report);
  for (const number of [limit, backoff?.factor]) checkSetting(number, naturalNumber, report);
  for (const wait of [backoff?.duration, backoff?.cap, backoff?.maxDuration]) checkSetting(wait, waitMs, report);
  if (backoff && !backoff.duration) {
    report.warning(
      'missing-field',
      spanOf(backoff),
      'with no "duration", this backoff never waits; Argo fails the retry instead',
    );
  }
}
