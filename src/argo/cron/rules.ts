import { firstErrorIn } from '../../dialect/index.ts';
import { decodeSpec, DiagnosticError, readResources, Report, Source, type JsonObject } from '../../manifests/index.ts';
import { checkCron } from '../check/cron.ts';
import { loadExpressionsFor } from '../references/expressions.ts';
import { holds, resolveString } from '../references/resolve.ts';
import { refusalBy } from '../references/when.ts';
import { API_VERSION } from '../schema/kinds.ts';
import { cronSpecSchema, type CronSpec } from '../schema/workflow.ts';
import { parseSchedule, type Schedule } from './schedule.ts';
import { cronVariables, type CronFacts } from './variables.ts';

/** A CronWorkflow's spec, as a scheduler needs it. The two conditions throw a `DiagnosticError` if they can't be judged. */
export interface CronRules {
  readonly spec: CronSpec;
  readonly schedules: readonly Schedule[];
  /** Differs whenever the schedules do. It is written as upstream writes it, so either can take over from the other. */
  readonly signature: string;
  when(facts: CronFacts): Promise<boolean>;
  shouldStop(facts: CronFacts): boolean;
}

/** Throws a `DiagnosticError` for the first fault. The workflow's own references are judged when one is submitted. */
export async function readCronRules(name: string, writtenSpec: JsonObject | undefined): Promise<CronRules> {
  const report = new Report();
  const object = { apiVersion: API_VERSION, kind: 'CronWorkflow', spec: writtenSpec };
  const source = new Source(name, `${JSON.stringify(object)}\n`);
  const [resource] = readResources({ source, discovered: false }, report);
  const spec = resource && decodeSpec(resource, cronSpecSchema, report);
  await loadExpressionsFor([spec?.when, spec?.stopStrategy]);
  if (spec) checkCron(spec, report);
  const fault = firstErrorIn(report);
  if (fault) throw new DiagnosticError(fault.code, fault.span, fault.message, fault.hint);
  if (!spec) throw new Error('a CronWorkflow was refused with no reason');

  const { schedule, schedules = [], timezone, when, stopStrategy } = spec;
  const lines = [schedule ?? [], schedules].flat().map(({ value }) => value);
  const zone = timezone?.value || undefined;
  const bindingsOf = (facts: CronFacts) => ({ cron: cronVariables(facts) });
  const stop = stopStrategy?.expression;
  return {
    spec,
    schedules: lines.map((line) => parseSchedule(line, zone)),
    signature: lines.map((line) => (zone ? `CRON_TZ=${zone} ${line}` : line)).join(),
    when: async (facts) => !when?.value || (await refusalBy(when, resolveString(when, bindingsOf(facts)))) === null,
    shouldStop: (facts) => stop !== undefined && stop.value !== '' && holds(stop, bindingsOf(facts)),
  };
}
