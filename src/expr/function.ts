// How a function is declared. The checker, the evaluator and the reference page all read the same declaration.
import { ValueError } from './errors.ts';
import { ZERO_TIME } from './go/time.ts';
import {
  Dict,
  Duration,
  Func,
  SizedInt,
  elementTypeOf,
  goTypeOf,
  itemsOf,
  numberOf,
  typeNameOf,
  type Time,
  type Value,
} from './value.ts';

/** What a function's body receives for a parameter of each type. */
interface Arguments {
  any: Value;
  bool: boolean;
  int: bigint;
  int64: bigint;
  uint32: bigint;
  float: number;
  number: bigint | number;
  string: string;
  list: Value[];
  map: Dict;
  time: Time;
  duration: Duration;
}

export type ParameterType = keyof Arguments;

export type ResultType = ParameterType | 'bytes' | 'string[]' | 'int[]';

/** `text: string`, `digits?: int` or `...values: any`. */
export type ParameterText = `${string}: ${ParameterType}`;

type ArgumentOf<P> = P extends `${string}: ${infer T extends ParameterType}` ? Arguments[T] : never;

export type ArgumentsOf<P> = {
  -readonly [I in keyof P]: P[I] extends `...${string}`
    ? ArgumentOf<P[I]>[]
    : P[I] extends `${string}?: ${string}`
      ? ArgumentOf<P[I]> | undefined
      : ArgumentOf<P[I]>;
};

export interface Parameter {
  readonly name: string;
  readonly type: ParameterType;
  readonly optional: boolean;
  readonly variadic: boolean;
}

interface Description {
  /** Without the `sprig.` prefix. */
  readonly name: string;
  readonly returns: ResultType;
  readonly summary: string;
  /** A whole expression, and the text that it leaves in a tag. */
  readonly example: readonly [expression: string, text: string];
  /** Reads the clock, chance or the machine, or changes its argument, so the checker never runs it ahead of time. */
  readonly impure?: boolean;
  /** The value that it works on comes last, so a pipe, which fills the first argument, is probably a mistake. */
  readonly subjectLast?: boolean;
  /** The same, for a function whose subject is the parameter at this index. */
  readonly subjectAt?: number;
  /** It fails whatever its arguments, so the checker can say so ahead of time. */
  readonly refused?: boolean;
}

/** All that the checker and the reference page know of a function. */
export interface Signature extends Description {
  readonly params: readonly Parameter[];
}

export interface FunctionDefinition extends Signature {
  /** Checks the number and types of the arguments, then runs the body. Throws `ValueError`. */
  readonly call: (args: Value[]) => Value;
}

export interface Declaration<P extends readonly ParameterText[]> extends Description {
  readonly params: P;
  /** A variadic parameter arrives as one array. */
  readonly run: (...args: ArgumentsOf<P>) => Value;
}

/** Declares a function that is called as Go calls one: nothing is converted, and nil becomes the type's zero. */
export function defineFunction<const P extends readonly ParameterText[]>(
  declaration: Declaration<P>,
): FunctionDefinition {
  return define(declaration, acceptAsGo);
}

/** Declares one of expr's own functions, which take no nil for a typed parameter, but any kind of int, list or map. */
export function defineBuiltin<const P extends readonly ParameterText[]>(
  declaration: Declaration<P>,
): FunctionDefinition {
  return define(declaration, acceptAsBuiltin);
}

/** A method of a `Struct`, time or duration, called as Go calls one. */
export function method<const P extends readonly ParameterText[]>(
  name: string,
  params: P,
  run: (...args: ArgumentsOf<P>) => Value,
): Func {
  return new Func(name, bind(params.map(parseParameter), acceptAsGo, run as Body));
}

type Body = (...args: unknown[]) => Value;
type Accept = (type: ParameterType, value: Value) => Value | undefined;

function define<P extends readonly ParameterText[]>(declaration: Declaration<P>, take: Accept): FunctionDefinition {
  const { run, ...description } = declaration;
  const params = declaration.params.map(parseParameter);
  return { ...description, params, call: bind(params, take, run as Body) };
}

export function parseParameter(text: ParameterText): Parameter {
  const [name = '', type] = text.split(': ');
  return {
    name: name.replace('...', '').replace('?', ''),
    type: type as ParameterType,
    optional: name.endsWith('?'),
    variadic: name.startsWith('...'),
  };
}

/** Why `count` arguments don't fit, if they don't. */
export function arityFault(params: readonly Parameter[], count: number): string | undefined {
  const least = params.filter((param) => !param.optional && !param.variadic).length;
  const most = params.at(-1)?.variadic ? Infinity : params.length;
  if (count >= least && count <= most) return undefined;
  const range = least === most ? `${least}` : most === Infinity ? `at least ${least}` : `${least} to ${most}`;
  return `takes ${range} argument${range.endsWith('1') ? '' : 's'}, not ${count}`;
}

function bind(params: readonly Parameter[], take: Accept, run: Body): (args: Value[]) => Value {
  const convert = (param: Parameter, value: Value): Value => {
    const taken = take(param.type, value);
    if (taken === undefined) throw wrongArgument(param, value);
    return taken;
  };
  return (args) => {
    const fault = args.length === params.length ? undefined : arityFault(params, args.length);
    if (fault !== undefined) throw new ValueError(fault);
    return run(
      ...params.map((param, index) => {
        if (param.variadic) return args.slice(index).map((value) => convert(param, value));
        const value = args[index];
        return value === undefined ? undefined : convert(param, value);
      }),
    );
  };
}

function accept(type: ParameterType, value: Value): Value | undefined {
  if (type === 'any') return value;
  if (typeNameOf(value) !== type) return undefined;
  return value instanceof SizedInt ? value.value : value;
}

function acceptAsBuiltin(type: ParameterType, value: Value): Value | undefined {
  if (type === 'list') return itemsOf(value);
  if (type !== 'int' && type !== 'number') return accept(type, value);
  const number = numberOf(value);
  return type === 'int' && typeof number === 'number' ? undefined : number;
}

const ZEROS: { [T in ParameterType]: () => Arguments[T] } = {
  any: () => null,
  bool: () => false,
  int: () => 0n,
  int64: () => 0n,
  uint32: () => 0n,
  float: () => 0,
  number: () => 0n,
  string: () => '',
  list: () => [],
  map: () => new Dict(),
  time: () => ZERO_TIME,
  duration: () => new Duration(0n),
};

function acceptAsGo(type: ParameterType, value: Value): Value | undefined {
  if (value === null) return ZEROS[type]();
  if (type === 'list' && Array.isArray(value) && elementTypeOf(value) !== undefined) return undefined;
  if (type === 'map' && value.constructor !== Dict) return undefined;
  return accept(type, value);
}

function wrongArgument({ name, type }: Parameter, value: Value): ValueError {
  const actual = typeNameOf(value) === type ? goTypeOf(value) : typeNameOf(value);
  return new ValueError(`"${name}" must be of type ${type}, not ${actual}`, conversionHint(actual, type));
}

/** How to turn a value of one type into the type wanted. */
export function conversionHint(actual: string, wanted: string): string | undefined {
  const isNumber = (type: string) => ['int', 'int64', 'float'].includes(type);
  if (wanted === 'string' && actual !== 'nil') return 'convert it with string(…)';
  if (wanted === 'int' && (isNumber(actual) || actual === 'string')) return 'convert it with int(…)';
  if (wanted === 'float' && (isNumber(actual) || actual === 'string')) return 'convert it with float(…)';
  if (actual !== 'string') return undefined;
  if (wanted === 'number') return 'convert it with int(…) or float(…)';
  if (wanted === 'list' || wanted === 'map') return 'if the string holds JSON, read it with fromJSON(…)';
  if (wanted === 'time') return 'convert it with date(…)';
  return wanted === 'duration' ? 'convert it with duration(…)' : undefined;
}
