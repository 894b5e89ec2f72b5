import { checkPortable } from '../engine/input/project.ts';
import { inspect, warnOfIdleStandIns } from '../engine/input/request.ts';
import type { InputOptions } from '../engine/options.ts';
import { Finding } from './findings.ts';
import { reportOn, type Project } from './load.ts';
import { diagnosticsToTell } from './suppressions.ts';

export interface CheckOptions extends InputOptions {
  /** Warnings become errors. */
  readonly strict?: boolean;
}

export async function check(project: Project, options: CheckOptions = {}): Promise<Finding[]> {
  const report = reportOn(project);
  const inspected = await inspect(project.read.resources, options, report);
  warnOfIdleStandIns(inspected, options, report);
  if (options.portable) await checkPortable(inspected, report);
  return (await diagnosticsToTell(project, report)).map(
    (found) => new Finding(options.strict && found.severity === 'warning' ? { ...found, severity: 'error' } : found),
  );
}
