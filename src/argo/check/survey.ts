import { orFault } from '../../dialect/index.ts';
import { DiagnosticError, type Report, type Text } from '../../manifests/index.ts';
import type { Document } from '../model/shelf.ts';
import { callsOf, hooksOf } from '../model/template.ts';
import type { Callee, Caller, Workflow } from '../model/workflow.ts';
import type { Bindings } from '../references/bindings.ts';
import { knownText } from './references.ts';
import { workflowFrames } from './stand-ins.ts';

export interface CheckMode {
  /** The workflow is about to run: only what it can reach counts, and all of that must be there. */
  readonly starting: boolean;
}

/** The templates that a workflow can reach, and which call leads to which. */
export class Survey {
  readonly workflow: Workflow;
  readonly report: Report;
  readonly starting: boolean;
  /** A template resource that is checked by itself, whose caller may supply what it lacks. */
  readonly isLibrary: boolean;
  readonly reached = new Set<Callee>();
  /** Those of them that are written inside a call. */
  readonly inlined = new Set<Callee>();
  /** What every template sees. */
  readonly bindings: Bindings;
  /** Some call names a template that can't be found before the run. */
  hasBlindSpot = false;
  readonly #parametersOnly: Bindings;

  constructor(workflow: Workflow, { starting }: CheckMode, report: Report) {
    this.workflow = workflow;
    this.report = report;
    this.starting = starting;
    const { document, home, spec } = workflow;
    const isLibrary = (this.isLibrary = !starting && document.kind.endsWith('Template'));
    this.#parametersOnly = workflowFrames(workflow, [], { names: isLibrary, outputs: true });
    const visit = (caller: Caller, from: Document) => {
      const callee = this.calleeOf(caller, from);
      if (callee) this.reached.add(callee);
      if (callee && caller.inline) this.inlined.add(callee);
    };
    for (const caller of [{ template: spec.entrypoint }, ...hooksOf(spec).values()]) visit(caller, home);
    if (!starting)
      for (const template of document.spec.templates ?? []) this.reached.add(workflow.adopt(template, document));
    for (const callee of this.reached) {
      for (const call of callsOf(callee.template)) {
        for (const caller of [call, ...hooksOf(call).values()]) visit(caller, callee.home);
      }
    }
    const templates = [...this.reached].map(({ template }) => template);
    this.bindings = workflowFrames(workflow, templates, { names: isLibrary, outputs: isLibrary || this.hasBlindSpot });
  }

  /** Reports why there is none, unless that is because only the run knows its name. */
  calleeOf(caller: Caller, home: Document): Callee | undefined {
    const known = (name: Text | undefined) => name && knownText(name, this.#parametersOnly);
    const names = [caller.template, caller.templateRef?.name, caller.templateRef?.template];
    if (names.every((name) => !name || known(name) !== undefined)) {
      const callee = orFault(() => this.workflow.calleeOf(caller, home, (name) => known(name) ?? ''));
      if (!(callee instanceof DiagnosticError)) return callee;
      reportMissing(callee, this, this.report);
    }
    this.hasBlindSpot = true;
    return undefined;
  }
}

/** A resource that wasn't supplied may well be on the cluster, so it stops only a run. */
export function reportMissing({ diagnostic }: DiagnosticError, { starting }: CheckMode, report: Report): void {
  report.add(diagnostic.code === 'missing-resource' && !starting ? { ...diagnostic, severity: 'warning' } : diagnostic);
}
