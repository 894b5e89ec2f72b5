// The part of jq that picks values out of an object. It has no loops or definitions, and its work is bounded, since it
// runs inside the controller. What it lacks is refused by name before the run.
import { didYouMean, type Json } from '../../manifests/index.ts';
import { ResourceFault } from './fault.ts';
import { cannot, compare, indexed, isTrue, itemsOf, PLAIN, sum, WITH_ARGUMENT, type Filter } from './jq-functions.ts';
import { textOf } from './values.ts';

const TOKEN = /"(?:\\.|[^"\\])*"?|[.@]?[A-Za-z_]\w*|\d+(?:\.\d+)?|\/\/|[=!<>|]=|\.\.|\S/gs;
const MAX_TOKENS = 500;
/** In values and characters that pass from one part of a filter to the next. */
const MAX_WORK = 20_000_000;

const each = (values: readonly Json[], then: Filter): Json[] => values.flatMap((value) => [...then(value)]);
type Operator = (left: Filter, right: Filter) => Filter;
const pairwise =
  (join: (a: Json, b: Json) => Json): Operator =>
  (left, right) =>
  (input) =>
    each(right(input), (b) => left(input).map((a) => join(a, b)));
const ordered = (test: (order: number) => boolean) => pairwise((a, b) => test(compare(a, b)));
const logical =
  (settledBy: boolean): Operator =>
  (left, right) =>
  (input) =>
    each(left(input), (a) => (isTrue(a) === settledBy ? [settledBy] : right(input).map(isTrue)));

/** From the loosest to the tightest. */
const LEVELS: readonly Readonly<Record<string, Operator>>[] = [
  { '|': (left, right) => (input) => each(left(input), right) },
  { ',': (left, right) => (input) => [...left(input), ...right(input)] },
  {
    '//': (left, right) => (input) => {
      const found = quietly(left)(input).filter(isTrue);
      return found.length > 0 ? found : right(input);
    },
  },
  { or: logical(true) },
  { and: logical(false) },
  {
    '==': ordered((order) => order === 0),
    '!=': ordered((order) => order !== 0),
    '<': ordered((order) => order < 0),
    '<=': ordered((order) => order <= 0),
    '>': ordered((order) => order > 0),
    '>=': ordered((order) => order >= 0),
  },
  {
    '+': pairwise(sum),
    '-': pairwise((a, b) => (typeof a === 'number' && typeof b === 'number' ? a - b : cannot('subtract from', a))),
  },
];
const ABOVE_COMMA = 2;

class TooMuchWork extends ResourceFault {}

function quietly(filter: Filter): Filter {
  return (input) => {
    try {
      return filter(input);
    } catch (error) {
      if (error instanceof ResourceFault && !(error instanceof TooMuchWork)) return [];
      throw error;
    }
  };
}

/** Each output goes on a line of its own, text without quotes. */
export function compileJq(code: string): (object: Json) => string {
  const parser = new Parser(code);
  const filter = parser.whole();
  return (object) => parser.metered(filter)(object).map(textOf).join('\n').trim();
}

class Parser {
  readonly #tokens: string[];
  #workLeft = MAX_WORK;

  constructor(code: string) {
    this.#tokens = code.match(TOKEN) ?? [];
    if (this.#tokens.length > MAX_TOKENS) throw new ResourceFault(`a filter may have ${MAX_TOKENS} words at most`);
  }

  whole(): Filter {
    const filter = this.#level(0);
    return this.#tokens.length > 0 ? this.#refuse() : filter;
  }

  metered(filter: Filter): Filter {
    const weigh = (value: Json | undefined): void => {
      this.#workLeft -= typeof value === 'string' ? value.length + 10 : 10;
      if (this.#workLeft < 0) throw new TooMuchWork('the filter does too much work; run jq in a container');
      if (typeof value === 'object' && value) Object.values(value).forEach(weigh);
    };
    return (input) => {
      const outputs = filter(input);
      weigh(outputs);
      return outputs;
    };
  }

  #take(token: string): boolean {
    return this.#tokens[0] === token && this.#tokens.shift() !== undefined;
  }

  #until(end: string, level = 0): Filter {
    const filter = this.#level(level);
    return this.#take(end) ? filter : this.#refuse();
  }

  #refuse(hint = 'for all of jq, run it in a container'): never {
    const [token] = this.#tokens;
    throw new ResourceFault(token ? `windlass's jq doesn't take "${token}" here; ${hint}` : 'the filter ends too soon');
  }

  #level(depth: number): Filter {
    const operators = LEVELS[depth];
    if (!operators) return this.#postfix(this.metered(this.#term()));
    let filter = this.#level(depth + 1);
    for (let join; (join = Object.entries(operators).find(([token]) => this.#take(token)));) {
      filter = this.metered(join[1](filter, this.#level(depth + 1)));
    }
    return filter;
  }

  #postfix(subject: Filter): Filter {
    const [next = '', after = ''] = this.#tokens;
    let step: (value: Json, input: Json) => readonly Json[];
    if (next === '.' && /^["[]/.test(after)) this.#take('.');
    if (this.#take('[')) {
      const key = this.#take(']') ? undefined : this.#until(']');
      step = (value, input) => key?.(input).map((name) => indexed(value, name)) ?? itemsOf(value);
    } else if (/^\.\w/.test(next) || (next === '.' && after.startsWith('"'))) {
      const name = next === '.' ? this.#string() : (this.#tokens.shift()?.slice(1) ?? '');
      step = (value) => [indexed(value, name)];
    } else return this.#take('?') ? this.#postfix(quietly(subject)) : subject;
    const guard = this.#take('?') ? quietly : (filter: Filter) => filter;
    return this.#postfix(
      this.metered((input) =>
        each(
          subject(input),
          guard((value) => step(value, input)),
        ),
      ),
    );
  }

  #term(): Filter {
    const [next = '', after = ''] = this.#tokens;
    if (/^\.\w/.test(next) || (next === '.' && after.startsWith('"')) || this.#take('.')) return (input) => [input];
    if (/^["\d]/.test(next) || (next === '-' && /^\d/.test(after))) {
      const value = next.startsWith('"') ? this.#string() : (this.#take('-') ? -1 : 1) * Number(this.#tokens.shift());
      return () => [value];
    }
    if (this.#take('(')) return this.#until(')');
    if (this.#take('[')) {
      const items = this.#take(']') ? () => [] : this.#until(']');
      return (input) => [items(input)];
    }
    if (this.#take('{')) return this.#object(() => [{}]);
    if (this.#take('if')) return this.#conditional();
    return this.#take('empty') ? () => [] : this.#call(next, after === '(');
  }

  #call(name: string, hasArgument: boolean): Filter {
    const [plain, taking] = hasArgument ? [undefined, WITH_ARGUMENT.get(name)] : [PLAIN.get(name)];
    if (plain && this.#take(name)) return (input) => [plain(input)];
    if (!taking)
      return this.#refuse(
        /^\w/.test(name) ? didYouMean(name, (hasArgument ? WITH_ARGUMENT : PLAIN).keys()) : undefined,
      );
    this.#tokens.splice(0, 2);
    const argument = this.#until(')');
    return (input) => taking(input, argument);
  }

  #conditional(): Filter {
    const [test, then] = [this.#until('then'), this.#level(0)];
    const same: Filter = (input) => [input];
    const otherwise = this.#take('elif')
      ? this.#conditional()
      : this.#take('else')
        ? this.#until('end')
        : this.#take('end')
          ? same
          : this.#refuse();
    return (input) => each(test(input), (verdict) => (isTrue(verdict) ? then : otherwise)(input));
  }

  #object(soFar: Filter): Filter {
    if (this.#take('}')) return soFar;
    const [next = ''] = this.#tokens;
    const key = next.startsWith('"') ? this.#string() : /^\w/.test(next) && this.#take(next) ? next : this.#refuse();
    let value: Filter = this.#take(':') ? this.#level(ABOVE_COMMA) : (input) => [indexed(input, key)];
    while (this.#take('|')) {
      const [left, right] = [value, this.#level(ABOVE_COMMA)];
      value = (input) => each(left(input), right);
    }
    if (!this.#take(',') && this.#tokens[0] !== '}') this.#refuse();
    return this.#object(
      this.metered((input) =>
        each(soFar(input), (object) => value(input).map((member) => sum(object, { [key]: member }))),
      ),
    );
  }

  #string(): string {
    try {
      const text = JSON.parse(this.#tokens[0] ?? '') as string;
      this.#tokens.shift();
      return text;
    } catch {
      return this.#refuse('join text with + instead of \\(…)');
    }
  }
}
