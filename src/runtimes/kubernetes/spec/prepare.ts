import type { PodPlan } from '../../../pod/index.ts';
import { containersOf } from '../layout.ts';
import { checkRepository } from '../link/transfers.ts';
import { dnsLabel } from '../names.ts';
import type { RunObjects } from '../objects.ts';
import type { Assignment } from '../protocol.ts';
import type { ClusterSetup } from '../setup.ts';
import { gatherConfig } from './config.ts';
import { chooseImages } from './images.ts';
import { podVolumes } from './volumes.ts';

/** Finds or makes all that a pod needs. Rejects with a `PlanError` for what can't be had. */
export async function prepare(plan: PodPlan, setup: ClusterSetup, objects: RunObjects, signal: AbortSignal) {
  checkRepository(plan, setup.repository);
  const [config, images] = await Promise.all([gatherConfig(plan, objects), chooseImages(plan, setup, objects, signal)]);
  const volumes = await podVolumes(plan, objects);
  const assignment: Assignment = {
    plan,
    config,
    images: containersOf(plan).flatMap(({ name }, index) =>
      images[index]?.config ? [[name, images[index].config] as const] : [],
    ),
    volumes: volumes.forAgent.map((volume) => [volume, dnsLabel(volume)]),
    sendsLogs: !setup.skipsLogs,
  };
  return { assignment, images, volumes };
}
