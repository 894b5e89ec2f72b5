// Checks mocks against what the runs declare, so that none can be idle because of a slip.
import { callsIn, type Callee, type Output } from '../dialect/index.ts';
import { didYouMean, isScalar, spanOf, type Report } from '../manifests/index.ts';
import type { Answer, Mock } from './schema.ts';
import type { Directory, Selection, Target } from './selector.ts';

export interface BoundMock extends Mock {
  readonly selection: Selection;
}

/** Gives each run its mocks, the most particular first. A mock must match something in at least one of the runs. */
export function bindMocks(mocks: readonly Mock[], runs: readonly Directory[], report: Report): BoundMock[][] {
  const bound = runs.map((): BoundMock[] => []);
  for (const mock of mocks.toSorted((a, b) => vagueness(a) - vagueness(b))) {
    const found = runs.map((directory) => directory.select(mock.selector));
    const targets = found.flatMap((selection, index) => {
      if (!('targets' in selection)) return [];
      bound[index]?.push({ ...mock, selection });
      return selection.targets.filter(({ callee }) => replaces(mock, callee));
    });
    const miss = found.every((each) => 'message' in each)
      ? (found.find(({ isSlip }) => isSlip) ?? found[0])
      : undefined;
    if (miss) {
      const severity = mock.isDefault && !miss.isSlip ? 'warning' : 'error';
      report.add({ severity, code: 'unknown-name', span: mock.span, message: miss.message, hint: miss.hint });
    } else if (targets.length === 0) {
      const name = mock.selector.written.value;
      report.error(
        'unknown-name',
        mock.span,
        `"${name}" matches only groups of tasks`,
        `name one in full, or write ${name}/*`,
      );
    } else for (const answer of mock.answers) checkAnswer(answer, mock, targets, report);
  }
  return bound;
}

/** A pattern reaches into a group of tasks. Only its own name replaces it whole. */
export function replaces({ selector }: Mock, callee: Callee): boolean {
  return callee.kind !== 'group' || !selector.segments.at(-1)?.pattern.includes('*');
}

/** An item beats its loop, a name a pattern, and a path its last name. */
function vagueness({ selector: { segments }, isDefault }: Mock): number {
  const weigh = ({ pattern, item }: (typeof segments)[number]) =>
    (item === undefined ? 0 : 1e6) + (pattern.includes('*') ? pattern.length - 1 : 1e3);
  return (isDefault ? 1e12 : 0) - segments.map(weigh).reduce((sum, weight) => sum + weight);
}

/** What a mock of this task or step may write. */
function outputsOf({ callee, step }: Omit<Target, 'call'>): readonly Output[] {
  if (!step) return callee.outputs;
  return [...step.outputs, ...callee.outputs.filter(({ from }) => !from || from.container === step.container)];
}

const APPLIES: readonly (readonly [keyof Answer & string, readonly Callee['kind'][], string])[] = [
  ['status', ['request'], 'an http template'],
  ['headers', ['request'], 'an http template'],
  ['body', ['request'], 'an http template'],
  ['stdout', ['pod', 'other'], 'a step'],
  ['stderr', ['pod'], 'a step'],
];

function checkAnswer(answer: Answer, { selector }: Mock, targets: readonly Target[], report: Report): void {
  const name = `"${selector.written.value}"`;
  const isOpen = targets.every(({ callee }) => callee.kind === 'unknown');
  if (isOpen) return;
  for (const [field, kinds, what] of APPLIES) {
    if (answer[field] === undefined || targets.some(({ callee }) => kinds.includes(callee.kind))) continue;
    report.error('invalid-value', spanOf(answer, field), `"${field}" is for ${what}, which ${name} is not`);
  }
  const params = new Set(targets.flatMap(({ call, callee }) => [...callee.params, ...(call.extraParams ?? [])]));
  for (const { key } of answer.params ?? []) {
    if (!params.has(key.value))
      report.error('unknown-name', key.span, `${name} has no param "${key.value}"`, didYouMean(key.value, params));
  }
  const declared = targets.flatMap(outputsOf);
  for (const { key, value } of answer.outputs ?? []) {
    const output = declared.find((each) => each.name === key.value);
    if (!output) {
      const names = new Set(declared.map((each) => each.name));
      const hint = key.value === 'result' ? `a script's result is its "stdout"` : didYouMean(key.value, names);
      report.error('unknown-name', key.span, `${name} declares no output "${key.value}"`, hint);
    } else if (!isScalar(value) && output.type === (value.kind === 'mapping' ? 'array' : 'object')) {
      report.error('wrong-type', value, `the result "${key.value}" is an ${output.type}`);
    }
  }
}

/** A run with mocks is not refused at once for what can't run here, since a mock may replace it. */
export function refuseUnmocked({ blueprint }: Directory, mocks: readonly BoundMock[], report: Report): void {
  const replaced = new Set(
    mocks.flatMap((mock) =>
      mock.answers.some(({ real }) => !real)
        ? mock.selection.targets.flatMap(({ call, callee, step }) => (!step && replaces(mock, callee) ? call : []))
        : [],
    ),
  );
  const reached = new Set(replaced.size > 0 ? blueprint.roots : callsIn(blueprint));
  for (const call of reached) {
    if (replaced.has(call)) continue;
    const { refusal, calls } = call.callee;
    if (refusal) report.error('unsupported', refusal.span, refusal.message, `replace it with --mock ${call.name}`);
    for (const inner of calls) reached.add(inner);
  }
}
