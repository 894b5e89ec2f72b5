import type { ContainerPlan, ContainerResult, PodPlan, PodResult } from '../../pod/index.ts';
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
  const resultsOf = (containers: readonly ContainerPlan[], role: ContainerResult['role']) =>
    containers.map(({ name, label }): ContainerResult => {
      const startedAt = heard.started.get(name);
      const unheard: ContainerResult =
        startedAt === undefined
          ? { name, label, role, state: 'skipped' }
          : { name, label, role, state: 'stopped', exitCode: KILLED, startedAt, finishedAt: Date.now() };
      const result = reported.get(name) ?? heard.ended.get(name) ?? unheard;
      return culprit === undefined ? result : { ...result, blamed: dnsLabel(name) === culprit || undefined };
    });
  return {
    outcome: 'stopped',
    ...report,
    ...ending,
    containers: [
      ...resultsOf(plan.initContainers, 'init'),
      ...resultsOf(plan.sidecars, 'sidecar'),
      ...resultsOf(plan.containers, 'main'),
    ],
  };
}
