import type { Explanation, Place, Reason, Trace } from '../../engine/explain.ts';
import { printable } from '../../text/index.ts';
import type { Paint } from './paint.ts';

const LONGEST_VALUE = 120;

/** The verdict, the reasons, and each value above the values that it was made from. */
export function renderExplanation(explanation: Explanation, paint: Paint): string[] {
  const { summary, place, reasons, inputs, outputs, unknown } = explanation;
  const section = (title: string, lines: readonly string[]) =>
    lines.length > 0 ? ['', paint('bold', title), ...lines.map((line) => `  ${line}`)] : [];
  return [
    `${paint('bold', printable(summary))}${at(place, paint)}`,
    ...section(
      'Why',
      reasons.flatMap((reason) => reasonLines(reason, paint)),
    ),
    ...section(
      'Inputs',
      inputs.flatMap((trace) => traceLines(trace, paint)),
    ),
    ...section(
      'Outputs',
      outputs.flatMap((trace) => traceLines(trace, paint)),
    ),
    ...section('Not known', unknown.map(printable)),
  ];
}

function reasonLines({ text, decisive, place, values = [] }: Reason, paint: Paint): string[] {
  const mark = decisive ? paint('yellow', '▶') : paint('dim', '·');
  return [`${mark} ${printable(text)}${at(place, paint)}`, ...branches(values, paint).map((line) => `  ${line}`)];
}

function traceLines(trace: Trace, paint: Paint): string[] {
  const { name, how, place, from } = trace;
  const label = paint('cyan', printable(name.replace(/\s+/g, ' ').slice(0, LONGEST_VALUE)));
  return [`${label} = ${valueOf(trace, paint)}: ${printable(how)}${at(place, paint)}`, ...branches(from, paint)];
}

function valueOf({ value, length = value?.length ?? 0 }: Trace, paint: Paint): string {
  if (value === undefined) return '?';
  const start = value.slice(0, LONGEST_VALUE);
  const isJson = /^[[{]/.test(start) && !start.includes('\n');
  const rest = length > LONGEST_VALUE ? `… (${length.toLocaleString('en')} characters)` : '';
  return paint('green', printable(isJson ? start : JSON.stringify(start))) + rest;
}

function branches(traces: readonly Trace[], paint: Paint): string[] {
  return traces.flatMap((trace, index) => {
    const [first, later] = index === traces.length - 1 ? ['└ ', '  '] : ['├ ', '│ '];
    return traceLines(trace, paint).map((line, row) => paint('dim', row === 0 ? first : later) + line);
  });
}

function at(place: Place | undefined, paint: Paint): string {
  if (!place) return '';
  const { file, line, column } = place;
  return `  ${paint('dim', printable(line === undefined ? file : `${file}:${line}:${column}`))}`;
}
