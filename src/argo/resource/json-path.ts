// kubectl's JSONPath: a template with paths in braces. As with `kubectl get`, what isn't there prints as nothing.
import { isList, type Json } from '../../manifests/index.ts';
import { withCommas } from '../../text/index.ts';
import { ResourceFault } from './fault.ts';
import { childrenOf, memberOf, textOf } from './values.ts';

type Step = (value: Json) => readonly Json[];
type Path = (value: Json, root: Json) => readonly Json[];
type Printer = (value: Json, root: Json) => string;

const QUOTED = String.raw`"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'`;
const PIECE = new RegExp(String.raw`\{((?:${QUOTED}|[^"'{}])*)\}|([^{]+)|\{`, 'gs');
const STEP = new RegExp(
  String.raw`\.\.|\.?\[((?:${QUOTED}|\[[^\]]*\]|[^"'[\]])*)\]|\.?((?:\\.|[^.[\]\s\\])+)|\.`,
  'ys',
);
const COMPARISON = /^(.+?)(==|!=|<=|>=|<|>)(.+)$/s;
/** That all paths of a template select, and that one step of a path starts from. */
const MAX_VALUES = 1_000_000;
const MAX_VALUES_AT_ONCE = 100_000;
/** It bounds how deep ranges and filters can nest. */
const MAX_LENGTH = 10_000;

const selectsMoreThan = (limit: number) => new ResourceFault(`the path selects more than ${withCommas(limit)} values`);

export function compileJsonPath(template: string): (object: Json) => string {
  if (template.length > MAX_LENGTH) throw new ResourceFault(`a jsonPath may have ${MAX_LENGTH} characters at most`);
  const open: { readonly over?: Path; readonly parts: Printer[] }[] = [{ parts: [] }];
  const joined =
    (parts: readonly Printer[]): Printer =>
    (value, root) =>
      parts.map((print) => print(value, root)).join('');
  let budget = 0;
  const counted =
    (path: Path): Path =>
    (value, root) => {
      const found = path(value, root);
      if ((budget -= found.length + 1) < 0) throw selectsMoreThan(MAX_VALUES);
      return found;
    };
  for (const [, braced, plain] of template.matchAll(PIECE)) {
    const code = braced?.trim();
    if (plain !== undefined) open.at(-1)?.parts.push(() => plain);
    else if (code === undefined) throw new ResourceFault('a "{" is never closed');
    else if (/^range\b/.test(code)) open.push({ over: counted(pathOf(code.slice('range'.length).trim())), parts: [] });
    else if (code === 'end') {
      const { over, parts = [] } = open.pop() ?? {};
      if (!over) throw new ResourceFault('{end} has no {range}');
      open.at(-1)?.parts.push((value, root) =>
        over(value, root)
          .map((item) => joined(parts)(item, root))
          .join(''),
      );
    } else {
      const path = counted(operandOf(code));
      open.at(-1)?.parts.push((value, root) => path(value, root).map(textOf).join(' '));
    }
  }
  if (open.length > 1) throw new ResourceFault('{range} has no {end}');
  return (object) => {
    budget = MAX_VALUES;
    return joined(open[0]?.parts ?? [])(object, object);
  };
}

function operandOf(code: string): Path {
  if (new RegExp(`^(?:${QUOTED})$`, 's').test(code)) return () => [unquoted(code)];
  if (/^(?:-?\d+(?:\.\d+)?|true|false)$/.test(code))
    return () => [code === 'true' || (code !== 'false' && Number(code))];
  return pathOf(code);
}

function unquoted(code: string): string {
  const escapes = new Map([
    ['n', '\n'],
    ['t', '\t'],
    ['r', '\r'],
  ]);
  return code.slice(1, -1).replace(/\\(.)/gs, (_, letter: string) => escapes.get(letter) ?? letter);
}

function pathOf(code: string): Path {
  if (!/^[$@.[]/.test(code)) throw new ResourceFault(`"${code}" is not a path; start it with "."`);
  const steps: Step[] = [];
  for (let at = /^[$@]/.test(code) ? 1 : 0; at < code.length;) {
    STEP.lastIndex = at;
    const [whole, bracketed, name] = STEP.exec(code) ?? [];
    if (whole === undefined) throw new ResourceFault(`the path "${code}" can't be read from "${code.slice(at)}" on`);
    at += whole.length;
    if (whole === '..') steps.push(descendants);
    else if (bracketed !== undefined) steps.push(bracketStep(bracketed.trim()));
    else if (name !== undefined) steps.push(name === '*' ? childrenOf : field(name.replace(/\\(.)/gs, '$1')));
  }
  const advance = (found: readonly Json[], step: Step) => {
    if (found.length > MAX_VALUES_AT_ONCE) throw selectsMoreThan(MAX_VALUES_AT_ONCE);
    return found.flatMap((value) => [...step(value)]);
  };
  return (value, root) => steps.reduce(advance, [code.startsWith('$') ? root : value]);
}

const descendants: Step = (value) => [value, ...childrenOf(value).flatMap((child) => [...descendants(child)])];

const field =
  (name: string): Step =>
  (value) => {
    const found = memberOf(value, name);
    return found === undefined ? [] : [found];
  };

function bracketStep(code: string): Step {
  if (code === '*') return childrenOf;
  const test = /^\?\((.*)\)$/s.exec(code)?.[1]?.trim();
  if (test !== undefined) return filter(test);
  const choices = (code.match(new RegExp(`(?:${QUOTED}|[^,])+`, 'g')) ?? [code]).map((choice) =>
    choiceOf(choice.trim()),
  );
  return (value) => choices.flatMap((choose) => [...choose(value)]);
}

function choiceOf(code: string): Step {
  if (/^["']/.test(code)) return field(unquoted(code));
  const [, start, colon, end, stride] = /^(-?\d+)?(?:(:)(-?\d+)?(?::([1-9]\d*)?)?)?$/.exec(code) ?? [];
  if (start === undefined && !colon) throw new ResourceFault(`"[${code}]" is no index, slice, quoted name or filter`);
  return (value) => {
    if (!isList(value)) return [];
    if (colon)
      return value.slice(Number(start ?? 0), Number(end ?? Infinity)).filter((_, at) => at % Number(stride ?? 1) === 0);
    const item = value.at(Number(start));
    if (item === undefined) throw new ResourceFault(`there is no item ${start} in a list of ${value.length}`);
    return [item];
  };
}

function filter(test: string): Step {
  const [, left = test, operator, right = '@'] = COMPARISON.exec(test) ?? [];
  const [first, second] = [operandOf(left.trim()), operandOf(right.trim())];
  const passes = (item: Json): boolean => {
    const [[a], [b]] = [first(item, item), second(item, item)];
    if (a === undefined || b === undefined || operator === undefined) return a !== undefined && operator === undefined;
    if (a === b) return operator.endsWith('=') && operator !== '!=';
    return operator === '!=' || (a !== null && b !== null && operator[0] === (a < b ? '<' : '>'));
  };
  return (value) => (isList(value) ? value.filter(passes) : []);
}
