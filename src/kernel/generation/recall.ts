import type { PodPlan } from '../../pod/index.ts';
import type { History, NodeRecord } from '../history.ts';
import { Baseline } from './baseline.ts';
import type { Version } from './contract.ts';
import { Rehearsal } from './rehearsal.ts';

/** The plan that a node's pod had. Journals hold none, so the program is rehearsed. */
export async function recallPlan(history: History, version: Version, node: NodeRecord): Promise<PodPlan | undefined> {
  const request = { history, before: version, now: history.lastEventAt ?? 0 };
  let found: PodPlan | undefined;
  const watcher = new (class extends Baseline {
    override reusesPod(past: NodeRecord, plan: PodPlan): boolean {
      if (past === node) found = plan;
      return true;
    }
  })(request);
  await new Rehearsal(request, watcher).run(version.root);
  return found;
}
