import { spanOf, type Report } from '../../manifests/index.ts';
import { ScheduleError } from '../cron/pattern.ts';
import { offsetsOf, parseSchedule } from '../cron/schedule.ts';
import { UNKNOWN, type Named } from '../references/bindings.ts';
import type { CronSpec } from '../schema/workflow.ts';
import { checkReferences } from './references.ts';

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
  if (timezone && !offsetsOf(timezone.value)) {
    report.error(
      'invalid-value',
      timezone.span,
      `"${timezone.value}" is not a time zone`,
      'write one like "Europe/Oslo"',
    );
  }
  checkReferences([cron.when, cron.stopStrategy], { cron: CRON_FRAME }, report);
}

function scheduleProblem(schedule: string): string | undefined {
  try {
    parseSchedule(schedule);
    return undefined;
  } catch (error) {
    if (error instanceof ScheduleError) return error.message;
    throw error;
  }
}
