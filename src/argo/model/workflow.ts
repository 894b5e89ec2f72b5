import { mergeOver, type StartOptions } from '../../dialect/index.ts';
import { DiagnosticError, didYouMean, ORIGIN, type Span, type Text } from '../../manifests/index.ts';
import type { Call, Template } from '../schema/template.ts';
import { Literal } from '../schema/texts.ts';
import { named, type Parameter } from '../schema/values.ts';
import type { WorkflowSpec } from '../schema/workflow.ts';
import { withDefaults } from './defaults.ts';
import type { Document, Shelf } from './shelf.ts';
import { EXIT } from './template.ts';

export type Caller = Partial<Pick<Call, 'template' | 'templateRef' | 'inline'>>;

/** A template that a call found. */
export interface Callee {
  /** With the workflow's defaults merged in. */
  readonly template: Template;
  readonly written: Template;
  /** Where the template's own calls are looked up. */
  readonly home: Document;
}

export type Overrides = Partial<Pick<StartOptions, 'params' | 'entrypoint' | 'workspaces'>>;

/** A document joined with its `workflowTemplateRef` and the user's options. */
export class Workflow {
  readonly shelf: Shelf;
  readonly document: Document;
  /** The document that its templates come from. */
  readonly home: Document;
  readonly spec: WorkflowSpec;
  readonly parameters: readonly Parameter[];
  readonly #callees = new Map<Template, Callee>();
  #memoizes = false;

  /** Throws if the `workflowTemplateRef` wasn't supplied. */
  constructor(shelf: Shelf, document: Document, { params = new Map(), entrypoint }: Overrides) {
    const { spec: own, resource } = document;
    const ref = own.workflowTemplateRef;
    this.shelf = shelf;
    this.document = document;
    this.home = ref ? shelf.find({ ...ref, name: ref.name.value }, ref.name.span, resource) : document;
    // Whether a run starts suspended is its own choice, and a handler of its own replaces an inherited one.
    const onExit = own.hooks?.has(EXIT) ? undefined : this.home.spec.onExit;
    const joined = ref ? mergeOver({ ...this.home.spec, suspend: undefined, onExit }, own) : own;
    this.spec = { ...joined, entrypoint: entrypoint ?? joined.entrypoint };
    const declared = joinParameters(ref && this.home.spec.arguments?.parameters, own.arguments?.parameters);
    this.parameters = overridden(declared, params, own);
  }

  /** A cache may hand this run's artifacts to later runs, which must still find them. */
  get memoizes(): boolean {
    return this.#memoizes;
  }

  /** `fill` gives the text of a name, which may hold tags. Throws if there is no such template. */
  calleeOf(caller: Caller, home: Document, fill: (name: Text) => string): Callee | undefined {
    const { inline, template, templateRef: ref } = caller;
    if (inline) return this.adopt(inline, home);
    if (!ref) return template && this.#lookUp(fill(template), template.span, home);
    const other = this.shelf.find({ ...ref, name: fill(ref.name) }, ref.name.span, this.document.resource);
    return this.#lookUp(fill(ref.template), ref.template.span, other);
  }

  /** The same template always gives the same callee. */
  adopt(written: Template, home: Document): Callee {
    const callee = this.#callees.get(written) ?? { template: withDefaults(written, this.spec), written, home };
    this.#callees.set(written, callee);
    this.#memoizes ||= callee.template.memoize !== undefined;
    return callee;
  }

  #lookUp(name: string, span: Span, home: Document): Callee {
    const template = home.templates.get(name);
    if (template) return this.adopt(template, home);
    const where = home === this.document ? '' : ` in ${home.kind} "${home.resource.name?.value}"`;
    const hint = didYouMean(name, home.templates.keys());
    throw new DiagnosticError('unknown-template', span, `there is no template "${name}"${where}`, hint);
  }
}

/** A parameter has one source, so the workflow's replaces the template's instead of joining it. */
function joinParameters(inherited: readonly Parameter[] = [], own: readonly Parameter[] = []): Parameter[] {
  const joined = inherited.map((base) => {
    const mine = named(own, base.name.value);
    if (!mine) return base;
    return (mine.value ?? mine.valueFrom)
      ? { ...base, value: undefined, valueFrom: undefined, ...mine }
      : { ...base, ...mine };
  });
  return [...joined, ...own.filter(({ name }) => !named(inherited, name.value))];
}

function overridden(
  declared: readonly Parameter[],
  params: ReadonlyMap<string, Text>,
  spec: WorkflowSpec,
): Parameter[] {
  const added = [...params]
    .filter(([name]) => !named(declared, name))
    .map(([name, value]) => ({ [ORIGIN]: spec[ORIGIN], name: new Literal(name, value.span), value }));
  const kept = declared.map((parameter) => {
    const value = params.get(parameter.name.value);
    return value ? { ...parameter, value, valueFrom: undefined } : parameter;
  });
  return [...kept, ...added];
}
