import { parseDuration } from '../../dialect/index.ts';
import { spanOf, type Report } from '../../manifests/index.ts';
import type { Named } from '../references/bindings.ts';
import { UNKNOWN } from '../references/explain.ts';
import type { CronSpec } from '../schema/workflow.ts';
import { checkReferences } from './references.ts';

const FIELDS = [
  { noun: 'minute', least: 0, most: 59, names: '' },
  { noun: 'hour', least: 0, most: 23, names: '' },
  { noun: 'day of the month', least: 1, most: 31, names: '' },
  { noun: 'month', least: 1, most: 12, names: 'jan feb mar apr may jun jul aug sep oct nov dec' },
  { noun: 'day of the week', least: 0, most: 6, names: 'sun mon tue wed thu fri sat' },
] as const;

const SHORTHANDS = ['@yearly', '@annually', '@monthly', '@weekly', '@daily', '@midnight', '@hourly'];
const CRON_NAMES = ['name', 'namespace', 'labels', 'annotations', 'lastScheduledTime', 'failed', 'succeeded'];

const CRON_FRAME: Named<string> = {
  get: (name) => (CRON_NAMES.includes(name) || /^(?:labels|annotations)\./.test(name) ? UNKNOWN : undefined),
  keys: () => CRON_NAMES,
};

export function checkCron(cron: CronSpec, report: Report): void {
  const { schedule, schedules = [], timezone } = cron;
  const all = schedule ? [schedule, ...schedules] : schedules;
  if (all.length === 0) report.error('missing-field', spanOf(cron), 'a CronWorkflow needs at least one of "schedules"');
  for (const { value, span } of all) {
    const problem = scheduleProblem(value);
    if (problem) report.error('invalid-value', span, `"${value}" is not a schedule: ${problem}`);
  }
  if (timezone && !isTimeZone(timezone.value)) {
    report.error(
      'invalid-value',
      timezone.span,
      `"${timezone.value}" is not a time zone`,
      'write one like "Europe/Oslo"',
    );
  }
  checkReferences([cron.when, cron.stopStrategy], { cron: CRON_FRAME }, report);
}

function isTimeZone(timeZone: string): boolean {
  try {
    return timeZone === 'Local' || new Intl.DateTimeFormat('en', { timeZone }).resolvedOptions().timeZone !== '';
  } catch {
    return false;
  }
}

function scheduleProblem(schedule: string): string | undefined {
  const [, zone, text = ''] = /^(?:(?:CRON_)?TZ=(\S*) )?\s*(.*?)\s*$/s.exec(schedule) ?? [];
  if (zone !== undefined && !isTimeZone(zone)) return `"${zone}" is not a time zone`;
  if (text.startsWith('@every '))
    return parseDuration(text.slice(7)) === undefined ? 'it needs a duration such as "1h30m"' : undefined;
  if (text.startsWith('@'))
    return SHORTHANDS.includes(text) ? undefined : `choose from @every, ${SHORTHANDS.join(', ')}`;
  const fields = text.split(/\s+/);
  if (fields.length !== FIELDS.length)
    return `it needs five fields, from the minute to the day of the week, and has ${fields.length}`;
  for (const [index, field] of FIELDS.entries()) {
    const wrong = fields[index]?.split(',').find((range) => range !== '' && !isRange(range, field));
    if (wrong !== undefined)
      return `the ${field.noun} can't be "${wrong}"; it runs from ${field.least} to ${field.most}`;
  }
  return undefined;
}

function isRange(range: string, { least, most, names }: (typeof FIELDS)[number]): boolean {
  const match = /^(?:[*?]|(\w+)(?:-(\w+))?)(?:\/0*[1-9]\d*)?$/.exec(range);
  const valueOf = (word: string) =>
    /^\d+$/.test(word) ? Number(word) : least + names.split(' ').indexOf(word.toLowerCase());
  if (!match?.[1]) return match !== null;
  const [first, last] = [valueOf(match[1]), valueOf(match[2] ?? match[1])];
  return least <= first && first <= last && last <= most;
}
