// Binding joins a Task or Pipeline to what its caller gives it. The checker and the run both go through it.
import { keepsUnresolved, type CheckOptions, type StartOptions } from '../../dialect/index.ts';
import type { Report, Resource, Span } from '../../manifests/index.ts';
import type { ConfigSource } from '../../pod/index.ts';
import type { Definition, Definitions } from '../definitions.ts';
import type { Identity } from '../names.ts';
import type { WrittenValue } from '../schema/params.ts';
import type { Bindings } from '../variables/bindings.ts';
import type { Value } from '../variables/value.ts';

export interface Setup {
  readonly definitions: Definitions;
  readonly options: CheckOptions;
  readonly report: Report;
  /** Left out, validity alone is being judged. */
  readonly run?: { readonly resource: Resource; readonly options: StartOptions; readonly config: ConfigSource };
}

export interface Caller {
  readonly span: Span;
  /** Such as `task "build"`. */
  readonly name: string;
  /** What it leaves out can still come from the command line. */
  readonly outermost?: boolean;
}

export interface GivenParam {
  readonly span: Span;
  /** For tracing where the value came from. */
  readonly written?: WrittenValue;
  /** A run's params are evaluated where they arrive; a pipeline task's, in the pipeline. */
  value(callee: Bindings): Value;
}

export interface Call<Spec> {
  readonly definition: Definition<Spec>;
  /** Left out, the definition is checked for any caller. */
  readonly caller?: Caller;
  /** Those of the pipeline task in which an inline spec stands. */
  readonly outer?: Bindings;
  readonly params: ReadonlyMap<string, GivenParam>;
  /** Only in a run. */
  readonly identity?: Identity;
}

export function baseBindings({ definition, outer }: Call<unknown>, setup: Setup): Omit<Bindings, 'params'> {
  return { ...outer, report: setup.report, keepUnresolved: keepsUnresolved(definition.resource, setup.options) };
}

/** Tells that the caller leaves out something which is needed, and which `option` could supply. */
export function reportMissing(caller: Caller, what: string, field: string, option: string, setup: Setup): void {
  setup.report.add({
    severity: caller.outermost && !setup.run ? 'warning' : 'error',
    code: 'missing-argument',
    span: caller.span,
    message: `${caller.name} needs ${what}`,
    hint: caller.outermost ? `pass ${option}, or give it under "${field}" in a run` : `give it under "${field}"`,
  });
}
