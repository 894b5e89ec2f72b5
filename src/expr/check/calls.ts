// Checks arguments against a declaration, and finds the type of a builtin's result.
import { ValueError } from '../errors.ts';
import { arityFault, conversionHint, type Parameter, type ParameterType, type Signature } from '../function.ts';
import { ANY, FLOAT, elementOf, isNumber, listOf, mayBe, typeOfResult, type Kind, type Type } from './types.ts';

const NUMBER: Kind[] = ['int', 'float'];
const NUMBERS: Kind[] = [...NUMBER, 'duration', 'time.Month', 'time.Weekday', 'list'];

/** Parameters that the checker holds to narrower types than the function takes when it runs. */
const NARROWED = new Map<string, Record<string, Kind[]>>([
  ['len', { value: ['string', 'list', 'map'] }],
  ['int', { value: [...NUMBER, 'string', 'duration', 'time.Month', 'time.Weekday'] }],
  ['float', { value: [...NUMBER, 'string'] }],
  ['abs', { number: NUMBER }],
  ['get', { collection: ['list', 'map'] }],
  ...['first', 'last'].map((name): [string, Record<string, Kind[]>] => [name, { list: ['list'] }]),
  ...['max', 'min', 'mean', 'median'].map((name): [string, Record<string, Kind[]>] => [
    name,
    { first: NUMBERS, rest: NUMBERS },
  ]),
  ...['split', 'splitAfter', 'replace', 'repeat'].map((name): [string, Record<string, Kind[]>] => [
    name,
    { count: ['int'] },
  ]),
]);

function kindsTakenBy(type: ParameterType): Kind[] | undefined {
  if (type === 'any') return undefined;
  return type === 'number' ? NUMBER : [typeOfResult(type).kind];
}

/** The first fault. For a function called as Go calls one, give no name; nil then fits every parameter. */
export function argumentFault(params: readonly Parameter[], args: Type[], builtin?: string): ValueError | undefined {
  const arity = arityFault(params, args.length);
  if (arity !== undefined) return new ValueError(arity);
  for (const [index, arg] of args.entries()) {
    const param = params[index] ?? params.at(-1);
    const kinds = param && (NARROWED.get(builtin ?? '')?.[param.name] ?? kindsTakenBy(param.type));
    if (kinds === undefined || mayBe(arg, ...kinds) || (builtin === undefined && arg.kind === 'nil')) continue;
    return new ValueError(
      `"${param?.name}" must be of type ${kinds.slice(0, 3).join(' or ')}, not ${arg.kind}`,
      conversionHint(arg.kind, kinds[0] ?? ''),
    );
  }
  return undefined;
}

export function typeOfBuiltin({ name, returns }: Signature, args: Type[]): Type {
  const [first = ANY] = args;
  switch (name) {
    case 'asInt':
    case 'asFloat':
      return ANY;
    case 'abs':
      return first;
    case 'max':
    case 'min':
      return isNumber(first) && args.every(({ kind }) => kind === first.kind) ? first : ANY;
    case 'mean':
    case 'median':
      return args.every(isNumber) ? FLOAT : ANY;
    case 'first':
    case 'last':
      return first.uniform ? elementOf(first) : ANY;
    case 'take':
      return first.uniform || first.kind === 'any' ? first : listOf(ANY);
    case 'get':
      return elementOf(first);
    case 'fromPairs':
      return { kind: 'map', anyKeys: true };
    default:
      return typeOfResult(returns);
  }
}

export function typeOfLoop({ name, returns }: Signature, list: Type, body: Type): Type {
  switch (name) {
    case 'filter':
      return listOf(elementOf(list));
    case 'map':
      return listOf(body);
    case 'find':
    case 'findLast':
      return elementOf(list);
    case 'sum':
    case 'reduce':
      return body;
    case 'sortBy':
      return list;
    case 'groupBy':
      return { kind: 'map', anyKeys: true, element: listOf(ANY) };
    default:
      return typeOfResult(returns);
  }
}
