// What a test may say of a value: that it is this, that it contains that, that it fits a pattern, or that it is absent.
import { asTyped, s, type Node, type Report, type Span } from '../manifests/index.ts';
import { isSameValue } from '../mocks/index.ts';
import { errorMessage } from '../system/index.ts';

export interface Matcher {
  readonly span: Span;
  /** The value, if just one would do. */
  readonly exact?: string;
  /** Completes "should …". */
  readonly description: string;
  /** It is a list, which for a task that ran several times stands for all the values in order. */
  readonly isList: boolean;
  accepts(actual: string | undefined): boolean;
}

type Test = Pick<Matcher, 'description' | 'accepts'>;

const parts = (node: Node) => (node.kind === 'sequence' ? node.items : [node]).map(asTyped);
const quoted = (node: Node) => parts(node).map((text) => JSON.stringify(text));

/** Every text has the empty one in it. */
function refuseEmpty(node: Node, report: Report, field: string): void {
  const texts = parts(node);
  if (texts.length > 0 && !texts.includes('')) return;
  const hint = 'for no text at all, write {equals: ""}';
  report.error('invalid-value', node, `${field} is empty, so anything would do`, hint);
}

const contains = (node: Node): Test => ({
  description: `contain ${quoted(node).join(' and ')}`,
  accepts: (actual) => parts(node).every((text) => actual?.includes(text)),
});

const OPERATORS: Readonly<Record<string, s.Schema<Test>>> = {
  contains(node, report, field) {
    refuseEmpty(node, report, field);
    return contains(node);
  },
  lacks(node, report, field) {
    refuseEmpty(node, report, field);
    return {
      description: `lack ${quoted(node).join(' and ')}`,
      accepts: (actual) => actual !== undefined && !parts(node).some((text) => actual.includes(text)),
    };
  },
  equals: (node) => equals(node),
  matches(node, report, field) {
    refuseEmpty(node, report, field);
    try {
      const pattern = new RegExp(asTyped(node), 'm');
      return {
        description: `match /${pattern.source}/`,
        accepts: (actual) => actual !== undefined && pattern.test(actual),
      };
    } catch (error) {
      report.error('invalid-value', node, errorMessage(error));
      return undefined;
    }
  },
};

function equals(node: Node): Test {
  if (node.kind === 'null') return { description: 'be absent', accepts: (actual) => actual === undefined };
  const description = `be ${node.kind === 'string' ? JSON.stringify(node.text) : asTyped(node)}`;
  return { description, accepts: (actual) => actual !== undefined && isSameValue(node, actual) };
}

const operators: s.Schema<Matcher> = (node, report, field) => {
  const tests = Object.values(s.object(OPERATORS)(node, report, field) ?? {}).flatMap(
    (test: Test | undefined) => test ?? [],
  );
  if (tests.length === 0)
    report.error('missing-field', node, `${field} says nothing`, 'use contains, lacks, matches or equals');
  const description = tests.map((test) => test.description).join(' and ');
  return { span: node, description, isList: false, accepts: (actual) => tests.every((test) => test.accepts(actual)) };
};

/** For params and outputs. A mapping is the value itself, unless all its keys are operators. */
export const matcher: s.Schema<Matcher> = (node, report, field) => {
  const keys = node.kind === 'mapping' ? [...node.entries.keys()] : [];
  if (keys.length > 0 && keys.every((key) => Object.hasOwn(OPERATORS, key))) return operators(node, report, field);
  return {
    ...equals(node),
    span: node,
    exact: node.kind === 'null' ? undefined : asTyped(node),
    isList: node.kind === 'sequence',
  };
};

/** For messages and logs, of which plain text need only be a part. */
export const textMatcher: s.Schema<Matcher> = (node, report, field) => {
  if (node.kind === 'mapping') return operators(node, report, field);
  refuseEmpty(node, report, field);
  return { ...contains(node), span: node, isList: false };
};
