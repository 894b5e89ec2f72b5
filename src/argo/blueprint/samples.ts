// Guesses, from how a text uses a value, at a value that it would accept.
import { ANYTHING } from '../../dialect/index.ts';

/** Undefined stands for "anything will do". */
export type Sample = string | number | boolean | undefined | readonly Sample[] | ReadonlyMap<string, Sample>;

const LONGEST_LIST = 100;
const FAR = 1_000_000;

const isList = (sample: Sample): sample is readonly Sample[] => Array.isArray(sample);

/** The first wins where they disagree, unless it is plain and the second has parts. */
export function merge(a: Sample, b: Sample): Sample {
  if (isList(a) && isList(b))
    return Array.from({ length: Math.max(a.length, b.length) }, (_, index) => merge(a[index], b[index]));
  if (typeof a === 'object' && typeof b === 'object' && !isList(a) && !isList(b))
    return new Map([...a.keys(), ...b.keys()].map((key) => [key, merge(a.get(key), b.get(key))]));
  return typeof b === 'object' && typeof a !== 'object' ? b : (a ?? b);
}

export function memberOf(sample: Sample, key: string | number): Sample {
  if (typeof sample !== 'object') return undefined;
  return isList(sample) ? sample[Number(key)] : sample.get(String(key));
}

export function asJson(sample: Sample): string {
  if (isList(sample)) return `[${sample.map(asJson).join()}]`;
  if (typeof sample !== 'object') return JSON.stringify(sample ?? ANYTHING);
  return `{${[...sample].map(([key, value]) => `${JSON.stringify(key)}:${asJson(value)}`).join()}}`;
}

export function asText(sample: Sample): string {
  return typeof sample === 'object' ? asJson(sample) : String(sample ?? ANYTHING);
}

const STEP = String.raw`\??\.([\w-]+)|\[['"]([^'"]*)['"]\]|\[(\d+)\]|\[[*?:][^\]]*\]`;
const PATH = new RegExp(`^(?:${STEP})*`);

/** What has `leaf` at a path such as `.items[0].name`. */
function nested(path: string, leaf: Sample): Sample {
  return [...path.matchAll(new RegExp(STEP, 'g'))].reduceRight<Sample>((inner, [, name, quoted, index]) => {
    const key = name ?? quoted;
    if (key !== undefined) return new Map([[key, inner]]);
    return Array.from({ length: Math.min(Number(index ?? 0) + 1, LONGEST_LIST) }, () => inner);
  }, leaf);
}

/** The text on either side of a value, in an expression or a `when`. */
export interface Surroundings {
  readonly before: string;
  readonly after: string;
  /** What is wanted of the text as a whole. */
  readonly whole: () => Sample;
  /** Whether a comparison should come out true. */
  readonly toHold: boolean;
}

const PARSES_JSON = /(?:sprig\.)?(?:must)?(fromJSON|jsonpath)\(\s*$/i;
const TAKES_NUMBER = /\b(?:asInt|asFloat|int|float|sprig\.(?:atoi|int|int64|float64))\(\s*$/;
const TAKES_LIST = /\b(?:len|map|filter|all|any|none|one|count|first|last|join|sort|concat|flatten|uniq)\(\s*$/;
const PASSES_ON = /\b(?:toJson|toJSON|string|trim|sprig\.(?:toJson|trim))\(\s*$/;
const COMPARISON = /^['"]?\s*(==|!=|<=|>=|<|>)\s*(?:"([^"{]*)"|'([^'{]*)'|([\w.-]+))/;

export function sampleFor(around: Surroundings): Sample {
  const { before, after } = around;
  const outside = (call: RegExpExecArray, rest: string) =>
    sampleFor({ ...around, before: before.slice(0, call.index), after: rest });
  const parsing = PARSES_JSON.exec(before);
  if (parsing) {
    const [closing = '', query = ''] = /^\s*(?:,\s*['"]\$(.*?)['"]\s*)?\)/.exec(after) ?? [];
    const [members = ''] = PATH.exec(after.slice(closing.length)) ?? [];
    const value = nested(query + members, outside(parsing, after.slice(closing.length + members.length)));
    return typeof value === 'object' ? value : asJson(value);
  }
  const rest = after.replace(/^\s*\)/, '');
  const [number, passing] = [TAKES_NUMBER.exec(before), PASSES_ON.exec(before)];
  if (number) return [outside(number, rest), 1].find((sample) => typeof sample === 'number');
  if (passing) return outside(passing, rest);
  if (TAKES_LIST.test(before)) return [nested(/#((?:\.\w+)+)/.exec(after)?.[1] ?? '', undefined)];
  if (before.trim() === '' && after.trim() === '') return around.whole();
  return compared(around) ?? operand(around);
}

function compared({ after, toHold }: Surroundings): Sample {
  const [, operator, double, single, bare] = COMPARISON.exec(after) ?? [];
  if (operator === undefined) return toHold ? undefined : beyondAnyLimit(after);
  const literal = double ?? single ?? bare;
  const number = bare === undefined ? NaN : Number(bare);
  const isEqual = toHold === ['==', '<=', '>='].includes(operator);
  if (Number.isFinite(number)) return isEqual ? number : number + (operator === '<' || operator === '>=' ? -1 : 1);
  if (operator !== '==' && operator !== '!=') return undefined;
  if (bare === 'true' || bare === 'false') return isEqual === (bare === 'true');
  return isEqual ? literal : ANYTHING;
}

/** Ends a recursion that counts towards a limit which only the run knows. */
function beyondAnyLimit(after: string): Sample {
  const [, direction] = /^\s*([<>])/.exec(after) ?? [];
  return direction && (direction === '<' ? FAR : -FAR);
}

function operand({ before, after, toHold }: Surroundings): Sample {
  if (/^\s*(?:[*/%<>]|[+-]\s*\d)/.test(after) || /[*/%<>]=?\s*$/.test(before)) return 1;
  const isCondition = /(?:^|&&|\|\||!)[\s(]*$/.test(before) && /^[\s)]*(?:$|&&|\|\|)/.test(after);
  return isCondition && !/\w\($/.test(before) ? toHold !== /![\s(]*$/.test(before) : undefined;
}
