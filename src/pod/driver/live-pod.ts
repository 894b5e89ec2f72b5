import type { DriverSetup, PodAttempt } from '../contract.ts';
import type { ImageSource } from '../image/images.ts';
import type { PodPlan, VolumePath } from '../plan.ts';
import type { ContainerResult } from '../result.ts';
import type { Pod } from '../runtime.ts';
import type { PodVolumes } from '../volumes/volumes.ts';

/** A pod that is ready for its containers: what they all share. */
export interface LivePod {
  readonly plan: PodPlan;
  readonly attempt: PodAttempt;
  readonly setup: DriverSetup;
  readonly folder: string;
  readonly pod: Pod;
  readonly volumes: PodVolumes;
  readonly images: ImageSource;
  /** Where optional artifacts would have been. */
  readonly absent: readonly VolumePath[];
  readonly ended: ReadonlyMap<string, ContainerResult>;
}
