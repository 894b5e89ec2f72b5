import type { PreparedRun } from '../engine/input/selection.ts';
import { Report } from '../manifests/index.ts';
import { bindMocks, Directory, pathOf, readMocks } from '../mocks/index.ts';
import type { PodPlan } from '../pod/index.ts';
import { simulate } from './simulate.ts';

interface Foreseen {
  /** In the order in which they would start. */
  readonly plans: readonly PodPlan[];
  readonly skipped: readonly string[];
  /** Why the run did not succeed, if it didn't. */
  readonly fault?: string;
}

/** Plays a dry run whose mocks have been checked, and gives the pods that it asks for. */
export async function podsOf(run: PreparedRun): Promise<Foreseen> {
  const { blueprint, options } = run;
  if (!blueprint) throw new Error('only a dry run can be played');
  const told = new Report();
  const [mocks = []] = bindMocks(readMocks(options.mocks?.sources ?? [], told), [new Directory(blueprint)], told);
  const plans: PodPlan[] = [];
  const scene = {
    run,
    blueprint,
    mocks,
    startsAt: Date.now(),
    suffix: 'xxxxx',
    onPod: (plan: PodPlan) => plans.push(plan),
  };
  const { transcript, endless } = await simulate(scene, { warn: () => undefined });
  const visits = [...transcript.visits.values()];
  const skipped = visits
    .filter(({ node }) => node.outcome?.phase === 'skipped')
    .map(({ position }) => pathOf(position));
  const { phase, message, detail } = transcript.history.root?.outcome ?? {};
  const cause = visits.findLast(({ node }) => node.outcome?.detail)?.node.outcome?.detail ?? detail ?? message;
  return { plans, skipped, fault: endless?.message ?? (phase === 'succeeded' ? undefined : cause) };
}
