// A workflow's templates and calls as a blueprint, with placeholders that suit whatever reads each output.
import { ifKnown, NO_CALLEE, type Blueprint, type Call, type Callee } from '../../dialect/index.ts';
import { Report, spanOf, type Resource } from '../../manifests/index.ts';
import { Survey } from '../check/survey.ts';
import { phaseOf, type NodeOutcome } from '../model/journal.ts';
import type { Document, Shelf } from '../model/shelf.ts';
import { EXIT, hooksOf, labelOfHook } from '../model/template.ts';
import { Workflow, type Callee as Found, type Caller, type Overrides } from '../model/workflow.ts';
import type { Call as Written, Template } from '../schema/template.ts';
import { describeTemplate } from './callee.ts';
import { locator } from './locate.ts';
import { loopOf, orderedCalls } from './order.ts';
import { Placeholders } from './placeholders.ts';

export function blueprintOf(shelf: Shelf, resource: Resource, overrides: Overrides): Blueprint | undefined {
  const document = shelf.documents.get(resource);
  const workflow = document && ifKnown(() => new Workflow(shelf, document, overrides));
  return workflow && blueprintOfWorkflow(workflow);
}

function blueprintOfWorkflow(workflow: Workflow): Blueprint {
  const survey = new Survey(workflow, { starting: false }, new Report());
  const everyTemplate = () =>
    [...workflow.shelf.documents.values()].flatMap((document) =>
      [...document.templates.values()].map((template) => workflow.adopt(template, document)),
    );
  const possible = survey.hasBlindSpot ? everyTemplate() : [];
  const homes = new Map([...survey.reached, ...possible].map(({ template, home }) => [template, home]));
  const placeholders = new Placeholders(
    [...homes.keys()],
    (caller, owner) => survey.calleeOf(caller, homes.get(owner) ?? workflow.home)?.template,
  );

  const callees = new Map<Found, Callee & { calls: Call[] }>();
  const calleeFor = (found: Found): Callee => {
    const callee = callees.get(found) ?? { ...describeTemplate(found, workflow.shelf.onCluster), calls: [] };
    callees.set(found, callee);
    return callee;
  };
  const callTo = (caller: Caller, home: Document, site?: readonly [Template, Written]) => {
    const found = survey.calleeOf(caller, home);
    const name = (caller.templateRef?.template ?? caller.template)?.value;
    const texts = new Map<string | undefined, string>();
    return {
      callee: found ? calleeFor(found) : ({ ...NO_CALLEE, name, kind: 'unknown', type: 'template' } as const),
      placeholder(output?: string) {
        const text = texts.get(output) ?? placeholders.textFor(found?.template, site, output);
        texts.set(output, text);
        return text;
      },
    };
  };
  const hookCalls = (owner: Parameters<typeof hooksOf>[0], home: Document, of?: string): Call[] =>
    [...hooksOf(owner)].map(([name, hook]) => ({
      ...callTo(hook, home),
      name: (of === undefined ? '' : `${of}.`) + labelOfHook(name),
      span: (hook.template ?? hook.templateRef?.template)?.span ?? spanOf(workflow.spec),
      after: new Map(of === undefined ? [] : [[of, name === EXIT ? 'on exit' : hook.expression?.value]]),
      isFinal: of === undefined && name === EXIT,
    }));

  const { spec, home } = workflow;
  const { entrypoint } = spec;
  const entry: Call = {
    ...callTo({ template: entrypoint }, home),
    name: entrypoint?.value ?? '',
    span: entrypoint?.span ?? spanOf(spec),
    after: new Map(),
  };
  const roots = [entry, ...hookCalls(spec, home)] as const;
  const candidates = new Map(possible.map((found) => [found, calleeFor(found)]));
  // The map grows as it is walked, so nesting never grows the call stack.
  for (const [{ template, home }, { calls }] of callees) {
    for (const [call, after] of orderedCalls(template)) {
      const { name, when } = call;
      const condition = when && { text: when.value, span: when.span };
      const own = { name: name.value, span: name.span, after, when: condition, loop: loopOf(call) };
      calls.push({ ...own, ...callTo(call, home, [template, call]) }, ...hookCalls(call, home, name.value));
    }
  }
  return {
    roots,
    candidates: [...candidates.values()],
    locate: locator(roots, candidates),
    whenHeld: ({ facts }) => (facts?.has('when') ? facts.get('when') === null : undefined),
    phaseOf: ({ outcome }) => (outcome ? phaseOf(outcome as NodeOutcome) : 'Running'),
  };
}
