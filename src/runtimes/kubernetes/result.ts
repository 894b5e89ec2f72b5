import { containerResults, type ContainerResult, type PodPlan, type PodResult } from '../../pod/index.ts';
import { KILLED } from '../../system/index.ts';
import { dnsLabel } from './names.ts';

/** How a pod ended, by the engine's account. `container` is the one to blame, as the pod names it. */
export type Verdict = Pick<PodResult, 'outcome' | 'errorCause' | 'message'> & { readonly container?: string };

interface Heard {
  readonly started: ReadonlyMap<string, number>;
  readonly ended: ReadonlyMap<string, ContainerResult>;
}

const NOTHING: Heard = { started: new Map(), ended: new Map() };

/** The agent's report, under the engine's verdict if it has one. What no report covers is made up from what was heard. */
export function resultOf(
  plan: PodPlan,
  report: PodResult | undefined,
  verdict: Verdict | undefined,
  heard = NOTHING,
): PodResult {
  const reported = new Map(report?.containers.map((result) => [result.name, result]));
  const { container: culprit, ...ending } = verdict ?? {};
  const containers = containerResults(plan, (skipped) => {
    const { name } = skipped;
    const startedAt = heard.started.get(name);
    const unheard: ContainerResult =
      startedAt === undefined
        ? skipped
        : { ...skipped, state: 'stopped', exitCode: KILLED, startedAt, finishedAt: Date.now() };
    const result = reported.get(name) ?? heard.ended.get(name) ?? unheard;
    return culprit === undefined ? result : { ...result, blamed: dnsLabel(name) === culprit || undefined };
  });
  return { outcome: 'stopped', ...report, ...ending, containers };
}
