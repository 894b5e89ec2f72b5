import type { TestResult } from './run-test.ts';
import type { Failure } from './schema.ts';

/** A file that could not be tested. */
export interface BrokenFile {
  readonly file: string;
  readonly text: string;
}

const ENTITIES: Readonly<Record<string, string>> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };

/** XML has no way to spell most control characters. */
const escaped = (text: string) =>
  text.replace(/[&<>"]|[^\P{Cc}\t\n]|[\p{Cs}\uFFFE\uFFFF]/gu, (character) => ENTITIES[character] ?? '\uFFFD');

const attributes = (values: Readonly<Record<string, string | number>>) =>
  Object.entries(values)
    .map(([name, value]) => ` ${name}="${escaped(String(value)).replaceAll('\n', '&#10;')}"`)
    .join('');

export function junitReport(
  results: readonly TestResult[],
  broken: readonly BrokenFile[],
  describe: (failure: Failure) => string,
): string {
  const seconds = (some: readonly TestResult[]) =>
    (some.reduce((sum, { elapsedMs }) => sum + elapsedMs, 0) / 1000).toFixed(3);
  const totals = (some: readonly TestResult[], errors: number) => ({
    tests: some.length + errors,
    failures: some.filter(({ failures }) => failures.length > 0).length,
    errors,
    time: seconds(some),
  });
  const caseOf = (result: TestResult) => {
    const { file, name, failures, run } = result;
    const head = `    <testcase${attributes({ name, classname: file, file, time: seconds([result]) })}`;
    const [first] = failures;
    if (!first) return `${head}/>`;
    const failure = `      <failure${attributes({ message: first.message })}>${escaped(failures.map(describe).join('\n'))}</failure>`;
    const logs = run?.logs ? [`      <system-out>${escaped(run.logs)}</system-out>`] : [];
    return [`${head}>`, failure, ...logs, '    </testcase>'].join('\n');
  };
  const suites = [...new Set(results.map(({ file }) => file))].flatMap((file) => {
    const own = results.filter((result) => result.file === file);
    return [`  <testsuite${attributes({ name: file, ...totals(own, 0) })}>`, ...own.map(caseOf), '  </testsuite>'];
  });
  const faults = broken.flatMap(({ file, text }) => [
    `  <testsuite${attributes({ name: file, ...totals([], 1) })}>`,
    `    <testcase${attributes({ name: file, classname: file, file })}>`,
    `      <error message="the file can't be tested">${escaped(text)}</error>`,
    '    </testcase>',
    '  </testsuite>',
  ]);
  const head = `<testsuites${attributes({ name: 'windlass', ...totals(results, broken.length) })}>`;
  return ['<?xml version="1.0" encoding="UTF-8"?>', head, ...suites, ...faults, '</testsuites>', ''].join('\n');
}
