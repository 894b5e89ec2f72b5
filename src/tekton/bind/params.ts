import { byName } from '../../dialect/index.ts';
import { didYouMean, nearest, spanOf, type Span } from '../../manifests/index.ts';
import { aValueOf, type Param, type ParamSpec } from '../schema/params.ts';
import type { Bindings, Params } from '../variables/bindings.ts';
import { expandValue } from '../variables/expand.ts';
import { ANYTHING, declaredValue, knownText, problem, typeOf, type Problem, type Value } from '../variables/value.ts';
import { reportMissing, type Call, type GivenParam, type Setup } from './call.ts';

const MAX_DEPTH = 100;

type Declaring = Call<{ readonly params?: readonly ParamSpec[] }>;

/** Params as they are written. Given `at`, they are evaluated there; otherwise among the callee's own. */
export function givenParams(params: readonly Param[] = [], at?: Bindings): Map<string, GivenParam> {
  return new Map(
    params.map((param) => [
      param.name.value,
      { span: spanOf(param, 'value'), written: param.value, value: (callee) => expandValue(param.value, at ?? callee) },
    ]),
  );
}

/**
 * Adds the callee's params to its bindings. What the caller gives beats what an inline spec sees around it, which
 * beats the default; objects merge by key in the same order.
 */
export function bindParams(call: Declaring, base: Omit<Bindings, 'params'>, setup: Setup): Bindings {
  const declared = byName(call.definition.spec.params);
  const getOwn = onceEach((name): Value => valueOf(name, declared.get(name), call, bindings, setup));
  const get = (name: string): Value | Problem | undefined =>
    declared.has(name) || call.params.has(name) ? getOwn(name) : call.outer?.params.get(name);
  const own = [...declared.keys(), ...call.params.keys()];
  let names: ReadonlySet<string> | undefined;
  const params: Params = {
    get,
    names: () => (names ??= new Set([...own, ...(call.outer?.params.names() ?? [])])),
    presumed(name) {
      if (!call.caller) return declared.get(name)?.default;
      return call.params.has(name) ? undefined : call.outer?.params.presumed?.(name);
    },
  };
  const bindings = { ...base, params };
  for (const name of own) get(name);
  warnOfSlips(call, declared, setup);
  return bindings;
}

/** Tekton allows params that the callee doesn't declare, so a misspelt one would quietly leave the default in force. */
function warnOfSlips({ params }: Declaring, declared: ReadonlyMap<string, ParamSpec>, { report }: Setup): void {
  for (const [name, { span }] of params) {
    if (declared.has(name)) continue;
    const ungiven = [...declared.keys()].filter((other) => !params.has(other));
    const meant = nearest(name, ungiven);
    if (meant) report.warning('unknown-name', span, `param "${name}" is not declared`, `did you mean "${meant}"?`);
  }
}

function valueOf(name: string, spec: ParamSpec | undefined, call: Declaring, at: Bindings, setup: Setup): Value {
  const { caller } = call;
  const supplied = suppliedValue(name, spec, call, at);
  if (!spec) return supplied ?? ANYTHING;
  // A fault in a default stops only those callers that fall back on it.
  const ofDefault = caller ? at : { ...at, keepUnresolved: true };
  const fallback =
    spec.default && (!supplied || spec.type === 'object') ? expandValue(spec.default, ofDefault) : undefined;
  const value = mergedOver(fallback, supplied);
  const errorsBefore = at.report.errorCount;
  if (value) checkValue(value, spec, call.params.get(name)?.span ?? caller?.span ?? spanOf(spec, 'default'), call, at);
  if (caller && !value) reportMissing(caller, `a value for param "${name}"`, 'params', `-p ${name}=VALUE`, setup);
  const sound = value && at.report.errorCount === errorsBefore;
  return caller && sound && typeOf(value) ? value : declaredValue(spec);
}

function suppliedValue(name: string, spec: ParamSpec | undefined, call: Declaring, at: Bindings): Value | undefined {
  const given = call.params.get(name);
  const passed = given?.value(at);
  if (spec && given && passed && !fits(passed, spec)) {
    const message = `param "${name}" takes ${aValueOf(spec.type)}, but is given ${aValueOf(typeOf(passed) ?? spec.type)}`;
    at.report.error('wrong-type', given.span, message);
    return ANYTHING;
  }
  const outer = call.outer?.params.get(name);
  const inherited = outer && outer.type !== 'problem' && (!spec || fits(outer, spec)) ? outer : undefined;
  return mergedOver(inherited, passed);
}

function fits(value: Value, spec: ParamSpec): boolean {
  return (typeOf(value) ?? spec.type) === spec.type;
}

function mergedOver(base: Value | undefined, own: Value | undefined): Value | undefined {
  if (!base || !own || typeOf(base) !== 'object' || typeOf(own) !== 'object') return own ?? base;
  if (base.type === 'object' && own.type === 'object') {
    return { type: 'object', entries: new Map([...base.entries, ...own.entries]) };
  }
  const [baseKeys, ownKeys] = [keysOf(base), keysOf(own)];
  if (own.type === 'opaque' && own.output && base.type === 'object') {
    const { output } = own;
    const late = (ownKeys ?? []).map((key) => [key, [{ ...output, select: [key] }]] as const);
    return { type: 'object', entries: new Map([...base.entries, ...late]) };
  }
  return { type: 'opaque', declared: 'object', keys: baseKeys && ownKeys && [...baseKeys, ...ownKeys] };
}

function keysOf(value: Value): readonly string[] | undefined {
  if (value.type === 'object') return [...value.entries.keys()];
  return value.type === 'opaque' ? value.keys : undefined;
}

function checkValue(value: Value, spec: ParamSpec, span: Span, { caller }: Declaring, { report }: Bindings): void {
  const name = spec.name.value;
  const text = value.type === 'string' ? knownText(value.text) : undefined;
  const choices = spec.enum?.map(String) ?? [];
  // Tekton lets empty text stand outside the enum.
  if (text && choices.length > 0 && !choices.includes(text)) {
    report.error('not-in-enum', span, `param "${name}" can't be ${JSON.stringify(text)}`, didYouMean(text, choices));
  }
  if (!caller || value.type !== 'object') return;
  const missing = [...(spec.properties?.keys() ?? [])].filter((key) => !value.entries.has(key));
  if (missing.length > 0) report.error('missing-argument', span, `param "${name}" lacks "${missing.join('", "')}"`);
}

/** Works each param out once, when it is first read. `evaluate` may read others, but not in a circle or without end. */
export function onceEach<T>(evaluate: (name: string) => T): (name: string) => T | Problem | undefined {
  const values = new Map<string, T>();
  const underway = new Set<string>();
  return (name) => {
    if (underway.has(name))
      return problem(`params refer to each other in a circle: ${[...underway, name].join(' -> ')}`);
    if (underway.size > MAX_DEPTH) return problem(`params refer to each other more than ${MAX_DEPTH} deep`);
    if (!values.has(name)) {
      underway.add(name);
      values.set(name, evaluate(name));
      underway.delete(name);
    }
    return values.get(name);
  };
}
