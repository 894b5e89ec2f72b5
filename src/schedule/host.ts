import type { JsonObject } from '../manifests/index.ts';

type Strings = Readonly<Record<string, string>>;

/** The resource, as it is stored. */
export interface CronWorkflow {
  readonly metadata: {
    readonly name: string;
    readonly namespace: string;
    readonly uid: string;
    readonly labels?: Strings;
    readonly annotations?: Strings;
  };
  readonly spec?: JsonObject;
  readonly status?: Partial<CronStatus>;
}

export type CronStatus = {
  readonly active: readonly {
    readonly apiVersion: string;
    readonly kind: string;
    readonly namespace: string;
    readonly name: string;
    readonly uid: string;
  }[];
  readonly lastScheduledTime?: string | null;
  readonly conditions: readonly { readonly type: string; readonly status: string; readonly message: string }[];
  readonly succeeded: number;
  readonly failed: number;
  readonly phase: 'Active' | 'Stopped';
};

export interface ScheduledWorkflow {
  readonly name: string;
  readonly uid: string;
  /** Left out while it runs. */
  readonly end?: { readonly succeeded: boolean; readonly at: number };
}

/** The workflow itself is at fault, so trying again would not help. */
export class SubmissionRefused extends Error {}

/** Where CronWorkflows and their workflows are kept. Any other rejection is reported, and the work is tried again. */
export interface ScheduleHost {
  /** Those that it started, by the label `CRON_LABEL`. It must hold all that `submit` has made, so no stale cache will do. */
  workflowsOf(cron: CronWorkflow): Promise<readonly ScheduledWorkflow[]>;
  /** Starts a Workflow and gives its uid, or undefined if its name is taken. May reject with `SubmissionRefused`. */
  submit(cron: CronWorkflow, workflow: JsonObject): Promise<string | undefined>;
  /** This and `delete` do nothing if the workflow is gone. */
  terminate(cron: CronWorkflow, workflow: ScheduledWorkflow): Promise<void>;
  delete(cron: CronWorkflow, workflow: ScheduledWorkflow): Promise<void>;
  /** Replaces the status, and adds the annotations to those that it has. */
  save(cron: CronWorkflow, status: CronStatus, annotations: Strings): Promise<void>;
  onError(cron: CronWorkflow, error: unknown): void;
}
