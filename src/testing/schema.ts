import { asTyped, isScalar, ORIGIN, s, Text, type Node, type Span } from '../manifests/index.ts';
import { duration, entriesOf, mocksSchema, oneOrMore, selectorOf, type Selector } from '../mocks/index.ts';
import { matcher, textMatcher } from './matchers.ts';

const selector: s.Schema<Selector> = s.convert(s.scalarText, selectorOf);

const bounds = s.object({ atLeast: duration, atMost: duration });
const elapsed: s.Schema<{ readonly atLeast?: number; readonly atMost?: number }> = (node, report, field) => {
  if (node.kind === 'mapping' && node.entries.size === 0)
    report.error('missing-field', node, `${field} says nothing`, 'use atLeast or atMost');
  if (!isScalar(node)) return bounds(node, report, field);
  const ms = duration(node, report, field);
  return ms === undefined ? undefined : { atLeast: ms, atMost: ms };
};

const outcomeFields = {
  message: textMatcher,
  outputs: entriesOf(matcher),
  results: entriesOf(matcher),
  logs: textMatcher,
  elapsed,
};

const taskPhase = s.oneOf('Succeeded', 'Failed', 'Error', 'Skipped', 'Omitted');
const taskFields = {
  ...outcomeFields,
  phase: taskPhase,
  params: entriesOf(matcher),
  attempts: matcher,
  exitCode: matcher,
  runs: s.integer,
};

export type TaskExpectation = s.Decoded<typeof taskFields>;

const taskExpectation: s.Schema<TaskExpectation> = (node, report, field) => {
  if (node.kind === 'null' || (node.kind === 'mapping' && node.entries.size === 0)) {
    report.error('missing-field', node, `nothing is expected of ${field}`, 'give its phase, such as Succeeded');
    return undefined;
  }
  if (!isScalar(node)) return s.object(taskFields)(node, report, field);
  const phase = taskPhase(node, report, field);
  return phase && { phase, [ORIGIN]: { ...node, kind: 'mapping', entries: new Map() } };
};

const chain = s.convert(s.list(selector), (names, report) => {
  const [only, second] = names;
  if (only && !second) report.error('invalid-value', only.written.span, 'an order needs at least two names');
  return names;
});

const order: s.Schema<readonly (readonly Selector[])[]> = (node, report, field) => {
  const isNested = node.kind === 'sequence' && node.items[0]?.kind === 'sequence';
  return s.list(chain)(isNested ? node : { ...node, kind: 'sequence', items: [node] }, report, field);
};

const expectation = s.object({
  ...outcomeFields,
  phase: s.oneOf('Succeeded', 'Failed', 'Error'),
  order,
  tasks: s.convert(entriesOf(taskExpectation), (entries, report) =>
    entries.flatMap(({ key, value }) => {
      const named = selectorOf(key, report);
      return named ? { selector: named, wanted: value } : [];
    }),
  ),
});

const param = (node: Node) => new Text(node.kind === 'null' ? '' : asTyped(node), node, node.kind === 'string');

const time: s.Schema<number> = s.convert(s.scalarText, ({ value, span }, report, field) => {
  const ms = /^\d{4}-\d\d-\d\d(?:T.*(?:Z|[+-]\d\d:\d\d))?$/.test(value) ? Date.parse(value) : NaN;
  if (!Number.isNaN(ms)) return ms;
  report.error('invalid-value', span, `${field} can't be "${value}"`, 'write a time such as 2025-03-01T09:00:00Z');
  return undefined;
});

/** What a file says for all its tests, and each may say otherwise. */
const sharedFields = {
  run: s.scalarText,
  entrypoint: s.scalarText,
  params: entriesOf(param),
  workspaces: entriesOf(s.scalarText),
  now: time,
  mocks: mocksSchema,
};

const testSchema = s.object({ name: s.scalarText, ...sharedFields, stopAfter: duration, expect: expectation }, [
  'name',
]);

export const suiteSchema = s.object({ files: oneOrMore(s.scalarText), ...sharedFields, tests: s.list(testSchema) }, [
  'tests',
]);

export type SuiteSpec = s.Infer<typeof suiteSchema>;
export type TestSpec = s.Infer<typeof testSchema>;
export type Expectation = s.Infer<typeof expectation>;

/** Something that a test found to be other than expected. */
export interface Failure {
  readonly span: Span;
  readonly message: string;
  readonly expected?: string;
  readonly actual?: string;
  readonly hint?: string;
}
