// A retry rehearses the old program to learn what each node was asked to do, then the new one to see how far the
// past still answers. What the second rehearsal reached becomes the start of the next generation.
import type { History, NodeRecord } from '../history.ts';
import { withAllBelow } from '../tree.ts';
import { Baseline } from './baseline.ts';
import type { Rerun, RetryPlan, RetryRequest } from './contract.ts';
import { eventsBetween, survivorsOf } from './events.ts';
import { Rehearsal } from './rehearsal.ts';
import { Trial } from './trial.ts';
import { findOverwritten } from './volumes.ts';

/** Gives undefined if the run succeeded and nothing calls for running any of it again. */
export async function planRetry(request: RetryRequest): Promise<RetryPlan | undefined> {
  const { history, before, after = before, now } = request;
  const baseline = new Baseline(request);
  await new Rehearsal(request, baseline).run(before.root);
  if (history.root?.outcome?.phase === 'succeeded' && !request.forced?.size) {
    const probe = new Trial({ ...request, lost: undefined }, baseline, { repeatsCleanUp: false });
    await new Rehearsal(request, probe).run(after.root);
    if (probe.reruns.length + probe.removed.length === 0) return undefined;
  }
  const trial = new Trial(request, baseline, { repeatsCleanUp: true });
  const rehearsed = await new Rehearsal(request, trial).run(after.root);
  const survivors = survivorsOf(rehearsed);
  const reruns = [...trial.reruns, ...restartedDaemons(history, rehearsed)];

  const work = [...history.nodes.values()].filter(isWork);
  const isReused = ({ key }: NodeRecord) => rehearsed.nodes.get(key)?.outcome !== undefined;
  const [removed, named] = [withAllBelow(trial.removed), withAllBelow(reruns.map(({ node }) => node))];
  const again = work.filter((node) => !isReused(node) && !removed.has(node));
  const volumes = request.lost?.claims
    ? new Map([...baseline.volumes].map(([key, all]) => [key, all.filter(({ endsWithRun }) => !endsWithRun)]))
    : baseline.volumes;
  return {
    events: eventsBetween(history, rehearsed, survivors, now),
    reused: work.filter(isReused),
    reruns,
    followers: again.filter((node) => !named.has(node)),
    removed: trial.removed,
    overwritten: findOverwritten(history, volumes, again),
  };
}

function isWork({ pod, containers, children, outcome, parent }: NodeRecord): boolean {
  if (pod ?? containers) return true;
  return parent !== undefined && children.length === 0 && outcome?.phase !== 'skipped';
}

function restartedDaemons(history: History, rehearsed: History): Rerun[] {
  return [...rehearsed.nodes.values()]
    .filter(({ ip, pod }) => ip !== undefined && !pod)
    .map(({ key }) => ({ node: history.node(key), reason: 'the daemon is needed again, and starts empty' }));
}
