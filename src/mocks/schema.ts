import { parseDuration } from '../dialect/index.ts';
import { asTyped, didYouMean, isScalar, ORIGIN, s, spanOf, Text, type Node, type Span } from '../manifests/index.ts';
import { selectorOf, type Selector } from './selector.ts';

export interface Keyed<T> {
  readonly key: Text;
  readonly value: T;
}

/** A mapping whose keys the user chooses, and which keep their places for messages. */
export function entriesOf<T>(schema: s.Schema<T>): s.Schema<readonly Keyed<T>[]> {
  return (node, report, field) => {
    if (node.kind !== 'mapping') return s.dictionary(s.unread)(node, report, field) && [];
    return [...node.entries.values()].flatMap((entry) => {
      const key = new Text(asTyped(entry.key), entry.key);
      const value = schema(entry.value, report, `"${key.value}"`);
      return value === undefined ? [] : { key, value };
    });
  };
}

export function oneOrMore<T>(item: s.Schema<T>): s.Schema<readonly T[]> {
  return (node, report, field) =>
    s.list(item)(node.kind === 'sequence' ? node : { ...node, kind: 'sequence', items: [node] }, report, field);
}

const anyNode: s.Schema<Node> = (node) => node;
const typed: s.Schema<string> = (node) => asTyped(node);

export const duration: s.Schema<number> = s.convert(s.scalarText, ({ value, span }, report, field) => {
  const ms = parseDuration(value);
  if (ms !== undefined && ms >= 0) return ms;
  report.error('invalid-value', span, `${field} can't be "${value}"`, 'write a length of time, such as 90s or 1h30m');
  return undefined;
});

function between(least: number, most: number, hint: string): s.Schema<number> {
  return (node, report, field) => {
    const number = s.integer(node, report, field);
    if (number === undefined || (number >= least && number <= most)) return number;
    report.error('invalid-value', node, `${field} can't be ${number}`, hint);
    return undefined;
  };
}

const ordinal = between(1, Infinity, 'the first is 1');
const ordinals = oneOrMore(ordinal);

const fields = {
  attempt: ordinals,
  round: ordinals,
  params: entriesOf(anyNode),

  outputs: entriesOf(anyNode),
  results: entriesOf(anyNode),
  stdout: typed,
  stderr: typed,
  exitCode: between(0, 255, 'an exit code is from 0 to 255'),
  error: s.prose,
  duration,
  hang: s.boolean,
  status: between(100, 599, 'give an HTTP status, such as 200'),
  headers: entriesOf(typed),
  body: typed,
  real: s.boolean,
};

export type Answer = Omit<s.Decoded<typeof fields>, 'results'>;
export const CONDITIONS = ['attempt', 'round', 'params'] as const;

const WORDS = new Map<string, Omit<Answer, typeof ORIGIN>>([
  ['succeed', {}],
  ['fail', { exitCode: 1 }],
  ['hang', { hang: true }],
  ['real', { real: true }],
]);

const spelledOut = s.atMostOne(s.atMostOne(s.object(fields), ['outputs', 'results']), ['hang', 'duration', 'error']);

const answer: s.Schema<Answer> = (node, report, field) => {
  if (isScalar(node)) {
    const word = node.kind === 'null' ? {} : WORDS.get(node.text);
    if (!word)
      report.error('invalid-value', node, `${field} can't be "${asTyped(node)}"`, didYouMean(node.text, WORDS.keys()));
    return word && { ...word, [ORIGIN]: { ...node, kind: 'mapping', entries: new Map() } };
  }
  const written = spelledOut(node, report, field);
  if (!written) return undefined;
  const { results, ...rest } = written;
  const idle = rest.real && Object.keys(written).find((name) => ![...CONDITIONS, 'real'].includes(name));
  if (idle) report.error('conflicting-fields', spanOf(written, idle), `"${idle}" can't stand beside "real"`);
  return results ? { ...rest, outputs: results } : rest;
};

/** Of a list, the first answer whose conditions hold is used. */
const answers: s.Schema<readonly Answer[]> = (node, report, field) => {
  const all =
    node.kind === 'sequence' ? s.list(answer)(node, report, field) : [answer(node, report, field) ?? []].flat();
  const last = all?.findIndex((each) => CONDITIONS.every((condition) => !each[condition])) ?? -1;
  const beyond = last < 0 ? undefined : all?.[last + 1];
  const hint = 'say when the one before it applies, as with "attempt: 1"';
  if (beyond) report.error('invalid-value', spanOf(beyond), 'this answer is never reached', hint);
  return all;
};

export interface Mock {
  readonly selector: Selector;
  readonly span: Span;
  readonly answers: readonly Answer[];
  /** It comes from a project file, and may be meant for another run than this. */
  readonly isDefault?: boolean;
}

export function hasRealAnswer({ answers }: Mock): boolean {
  return answers.some(({ real }) => real);
}

export const mocksSchema: s.Schema<readonly Mock[]> = s.convert(entriesOf(answers), (entries, report) =>
  entries.flatMap(({ key, value }) => {
    const selector = selectorOf(key, report);
    return selector ? { selector, span: key.span, answers: value } : [];
  }),
);
