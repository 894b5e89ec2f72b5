// Holds what a test expects against what happened.
import { formatDuration } from '../dialect/index.ts';
import { didYouMean, spanOf, type Report, type Span } from '../manifests/index.ts';
import type { Directory, Keyed, Selection, Selector } from '../mocks/index.ts';
import type { Matcher } from './matchers.ts';
import type { Expectation, Failure, TaskExpectation } from './schema.ts';
import type { Occurrence, Transcript } from './transcript.ts';

/** Reports the names that the files don't declare, before anything runs. */
export function checkNames({ tasks = [], order = [] }: Expectation, directory: Directory, report: Report): void {
  for (const selector of [...tasks.map((task) => task.selector), ...order.flat()]) {
    const found = directory.select(selector);
    if ('message' in found) report.error('unknown-name', selector.written.span, found.message, found.hint);
  }
}

/** All but `order`. `span` is the test's, for what it expects without saying so. */
export function judge(
  expected: Expectation | undefined,
  span: Span,
  transcript: Transcript,
  directory: Directory,
): Failure[] {
  const { run } = transcript;
  if (!run) return [];
  const failures: Failure[] = [];
  const { phase = 'Succeeded', tasks = [] } = expected ?? {};
  if (run.phase !== phase) {
    const hint = expected?.phase ? undefined : `if it should, write "phase: ${run.phase}" under "expect"`;
    failures.push({ span: expected?.phase ? spanOf(expected, 'phase') : span, message: wrongPhase(run, phase), hint });
  }
  if (!expected) return failures;
  const declared = { params: [], outputs: directory.blueprint.roots[0].callee.outputs.map(({ name }) => name) };
  failures.push(...judgeDetails(expected, { path: run.path, ran: [run], isRepeated: false, declared }));

  for (const { selector, wanted } of tasks) failures.push(...judgeNamed(wanted, selector, transcript, directory));
  return failures;
}

function judgeNamed(
  wanted: TaskExpectation,
  selector: Selector,
  transcript: Transcript,
  directory: Directory,
): Failure[] {
  const selection = directory.select(selector);
  if ('message' in selection) return [];
  const groups = transcript.find(selection);
  const others = groups.flat().length === 0 ? transcript.find(selection, { anyItem: true }).flat() : [];
  if (others.every(({ wasSkipped }) => wasSkipped))
    return groups.flatMap((group) => judgeTask(wanted, selector, group, selection));
  const { span, value: name } = selector.written;
  return [{ span, message: `there was no "${name}": its loop had no such item`, hint: 'the first item is [0]' }];
}

const VERBS = new Map([
  ['Succeeded', 'succeeded'],
  ['Failed', 'failed'],
  ['Error', 'ended in an error'],
  ['Skipped', 'was skipped'],
  ['Omitted', 'was omitted'],
]);

const quoted = (path: string) => (path === 'the run' ? path : `"${path}"`);

function wrongPhase({ path, phase, message }: Occurrence, wanted: string): string {
  const why = message && `: ${message.replace(/^omitted: /, '')}`;
  return `${quoted(path)} should be ${wanted}, but ${VERBS.get(phase) ?? `is ${phase}`}${why}`;
}

function judgeTask(
  wanted: TaskExpectation,
  { written }: Selector,
  all: readonly Occurrence[],
  { targets }: Selection,
): Failure[] {
  const { phase, runs } = wanted;
  // A recursion comes to a task several times, and may pass it by in most of them.
  const ran = all.filter(({ wasSkipped }) => !wasSkipped);
  const path = all.length === 1 ? (all[0]?.path ?? '') : written.value;
  const failures: Failure[] = [];
  const odd = (ran.length > 0 ? ran : all).find(
    (each) => each.phase !== phase && !(phase === 'Skipped' && each.wasSkipped),
  );
  if (phase && odd) failures.push({ span: spanOf(wanted, 'phase'), message: wrongPhase(odd, phase) });
  else if (phase && phase !== 'Skipped' && all.length === 0)
    failures.push({
      span: spanOf(wanted, 'phase'),
      message: `"${path}" should be ${phase}, but the run never came to it`,
    });

  const items = ran.flatMap((each) => each.items ?? each).filter(({ wasSkipped }) => !wasSkipped);
  if (runs !== undefined && runs !== items.length)
    failures.push({
      span: spanOf(wanted, 'runs'),
      message: `"${path}" should have run ${times(runs)}, but ran ${times(items.length)}`,
    });
  if (failures.length > 0 && ran.length === 0) return failures;
  const declared = {
    params: targets.flatMap(({ call, callee }) => [...callee.params, ...(call.extraParams ?? [])]),
    outputs: targets.flatMap(({ callee, step }) =>
      (step?.outputs.length ? step : callee).outputs.map(({ name }) => name),
    ),
  };
  const isRepeated = ran.length > 1 || ran.some((each) => each.items);
  return [...failures, ...judgeDetails(wanted, { path, ran, skipped: all, isRepeated, declared })];
}

const times = (count: number) => (count === 1 ? 'once' : `${count} times`);

interface Subject {
  readonly path: string;
  readonly ran: readonly Occurrence[];
  /** What to go by for a message, if nothing ran. */
  readonly skipped?: readonly Occurrence[];
  readonly isRepeated: boolean;
  readonly declared: Readonly<Record<'params' | 'outputs', readonly string[]>>;
}

function judgeDetails(wanted: Omit<TaskExpectation, 'phase'>, subject: Subject): Failure[] {
  const { path, ran, skipped = [], isRepeated } = subject;
  const items = ran.flatMap((each) => each.items ?? each).filter(({ wasSkipped }) => !wasSkipped);
  const compare = (
    what: string,
    matcher: Matcher | undefined,
    among: readonly Occurrence[],
    valueOf: (each: Occurrence) => string | undefined,
  ): Failure[] => {
    if (!matcher) return [];
    const { span, description } = matcher;
    if (among.length === 0)
      return [{ span, message: `${what} of ${quoted(path)} should ${description}, but it never ran` }];
    if (matcher.isList && isRepeated)
      return mismatch(`${what} of each "${path}"`, matcher, JSON.stringify(among.map((each) => valueOf(each) ?? null)));
    return among.flatMap((each) => mismatch(`${what} of ${quoted(each.path)}`, matcher, valueOf(each))).slice(0, 1);
  };
  const named = (field: 'params' | 'outputs', entries: readonly Keyed<Matcher>[] = []) =>
    entries.flatMap(({ key: { value: name, span }, value: matcher }): Failure[] => {
      const noun = field === 'params' ? 'param' : 'output';
      const known = new Set([
        ...subject.declared[field],
        ...items.flatMap((each) => each[field].map((value) => value.name)),
      ]);
      if (!known.has(name))
        return [{ span, message: `${quoted(path)} has no ${noun} "${name}"`, hint: didYouMean(name, known) }];
      return compare(
        `${noun} "${name}"`,
        matcher,
        items,
        (each) => each[field].find((value) => value.name === name)?.value,
      );
    });
  const logged = ran
    .slice(0, 1)
    .map((first) => ({ ...first, path, logs: () => ran.map((each) => each.logs()).join('\n') }));
  return [
    ...named('params', wanted.params),
    ...named('outputs', [...(wanted.outputs ?? []), ...(wanted.results ?? [])]),
    ...compare('the number of attempts', wanted.attempts, items, ({ attempts }) => String(attempts)),
    ...compare('the exit code', wanted.exitCode, items, ({ exitCode }) => exitCode?.toString()),
    ...compare('the message', wanted.message, ran.length > 0 ? ran : skipped, ({ message }) => message),
    ...compare('the log', wanted.logs, logged, (each) => each.logs()),
    ...judgeElapsed(wanted, subject),
  ];
}

function mismatch(what: string, matcher: Matcher, actual: string | undefined): Failure[] {
  if (matcher.accepts(actual)) return [];
  const { span, exact, description } = matcher;
  if (actual === undefined) return [{ span, message: `${what} should ${description}, but there is none` }];
  return [
    {
      span,
      message: exact === undefined ? `${what} should ${description}` : `${what} is not as expected`,
      expected: exact,
      actual,
    },
  ];
}

function judgeElapsed(wanted: Omit<TaskExpectation, 'phase'>, { path, ran }: Subject): Failure[] {
  if (!wanted.elapsed) return [];
  const { atLeast = 0, atMost = Infinity } = wanted.elapsed;
  const odd = ran.find(({ elapsedMs }) => elapsedMs < atLeast || elapsedMs > atMost);
  if (!odd && ran.length > 0) return [];
  const bound =
    atLeast === atMost
      ? formatDuration(atLeast)
      : (odd?.elapsedMs ?? 0) > atMost
        ? `at most ${formatDuration(atMost)}`
        : `at least ${formatDuration(atLeast)}`;
  const took = odd ? `took ${formatDuration(odd.elapsedMs)}` : 'it never ran';
  return [
    { span: spanOf(wanted, 'elapsed'), message: `${quoted(odd?.path ?? path)} should take ${bound}, but ${took}` },
  ];
}
