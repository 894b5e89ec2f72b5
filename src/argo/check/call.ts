import { reporting } from '../../dialect/index.ts';
import { s, spanOf, type Located, type Report, type Span } from '../../manifests/index.ts';
import { parseItemList, requireFewItems } from '../model/item-list.ts';
import { boundsOf } from '../model/sequence.ts';
import { integer, naturalNumber, numberFormat } from '../model/settings.ts';
import type { Document } from '../model/shelf.ts';
import { argumentsOf, EXIT, hooksOf, LOOP_FIELDS, spanOfHook, type HookCall } from '../model/template.ts';
import type { Callee, Caller } from '../model/workflow.ts';
import { over, type Bindings } from '../references/bindings.ts';
import { receivedBy } from '../references/lookup.ts';
import { isPlain } from '../references/tags.ts';
import type { Hook, Sequence } from '../schema/call.ts';
import type { Call } from '../schema/template.ts';
import type { Values } from '../schema/values.ts';
import { checkArguments, checkSupplied, warnOfUnused } from './arguments.ts';
import { checkReferences, checkSetting } from './references.ts';
import { callView, itemFrame, RECEIVER } from './stand-ins.ts';
import type { Survey } from './survey.ts';

/** Where the calls of one steps or dag template stand. */
export interface CallCheck {
  readonly survey: Survey;
  readonly home: Document;
  /** Checks an inline template. It is passed in because templates hold calls in turn. */
  readonly checkInline: (callee: Callee, around: Bindings) => void;
}

export function checkCall(
  { survey, home, checkInline }: CallCheck,
  frame: 'steps' | 'tasks',
  call: Call,
  around: Bindings,
): void {
  const { report } = survey;
  const { name, withItems, withParam, withSequence, when, template, templateRef } = call;
  s.checkAtMostOne(call, LOOP_FIELDS, report);
  checkSetting(withParam, parseItemList, report);
  if (withItems) reporting(report, () => requireFewItems(withItems.length, spanOf(call, 'withItems')));
  if (withSequence) checkSequence(withSequence, report);
  checkReferences([name, withItems, withParam, withSequence], around, report);

  const bindings = { ...around, ...itemFrame(call) };
  checkReferences([when, template, templateRef, call.onExit], bindings, report);
  const callee = checkCaller(survey, home, call, name.span, bindings);
  if (callee)
    checkSupplied(
      callee.template,
      call.arguments ?? {},
      name.span,
      () => 'pass it under "arguments", or give the input a default',
      report,
    );
  if (callee && call.inline) checkInline(callee, bindings);

  const own = new Map([[name.value, callView(callee?.template, false)]]);
  checkHooks(survey, home, call, { ...bindings, [frame]: over(own, bindings[frame]) });
}

function checkSequence(sequence: Sequence, report: Report): void {
  const { count, start, end, format } = sequence;
  const errorsBefore = report.errorCount;
  s.checkAtMostOne(sequence, ['count', 'end'], report);
  if (!count && !end) report.error('missing-field', spanOf(sequence), 'a sequence needs "count" or "end"');
  checkSetting(count, naturalNumber, report);
  for (const bound of [start, end]) checkSetting(bound, integer, report);
  checkSetting(format, numberFormat, report);
  const isKnown = [count, start, end].every((text) => !text || isPlain(text));
  if (isKnown && report.errorCount === errorsBefore)
    reporting(report, () => boundsOf(sequence, (text) => text && integer(text.value, text.span)));
}

/** Checks that one template is named, and the arguments as such. */
function checkCaller(
  survey: Survey,
  home: Document,
  caller: Caller & Located & { readonly arguments?: Values },
  span: Span,
  bindings: Bindings,
): Callee | undefined {
  const { report } = survey;
  s.checkAtMostOne(caller, ['template', 'templateRef', 'inline'], report);
  if (!(caller.template ?? caller.templateRef ?? caller.inline))
    report.error('missing-field', span, 'this needs "template" or "templateRef"');
  const callee = survey.calleeOf(caller, home);
  const { retryStrategy, steps, dag } = callee?.template ?? {};
  const mayRetry = !callee || (retryStrategy ?? steps ?? dag);
  checkArguments(caller.arguments ?? {}, false, report);
  checkReferences(
    caller.arguments,
    receivedBy(bindings, { ...RECEIVER, retry: mayRetry ? RECEIVER.retry : undefined }),
    report,
  );
  if (callee) warnOfUnused(callee.template, caller.arguments ?? {}, report);
  return callee;
}

export function checkHooks(
  survey: Survey,
  home: Document,
  owner: Pick<Call, 'onExit' | 'hooks'>,
  bindings: Bindings,
): void {
  const { report, workflow } = survey;
  const checkWritten = (name: string, hook: Hook) => {
    if (name !== EXIT && !hook.expression)
      report.error('missing-field', spanOf(hook), `the hook "${name}" needs "expression"`);
    checkReferences([hook.expression, hook.template, hook.templateRef], bindings, report);
    checkCaller(survey, home, hook, spanOf(hook), bindings);
  };
  const shadowed = owner.onExit && owner.hooks?.get(EXIT);
  if (shadowed)
    report.warning(
      'ignored-field',
      spanOf(shadowed),
      '"onExit" is set too, so this hook never runs',
      'keep one of them',
    );
  for (const [name, hook] of owner.hooks ?? []) checkWritten(name, hook);
  const checkInputs = (name: string, hook: HookCall) => {
    const callee = survey.calleeOf(hook, home);
    const span = spanOfHook(hook);
    const own = argumentsOf(name, hook);
    if (!callee || !span || (!own && survey.isLibrary)) return;
    const supplied = own ?? { ...workflow.spec.arguments, parameters: workflow.parameters };
    checkSupplied(
      callee.template,
      supplied,
      span,
      () => 'pass it under the "arguments" of a hook, or give the input a default',
      report,
    );
  };
  for (const [name, hook] of hooksOf(owner)) checkInputs(name, hook);
}
