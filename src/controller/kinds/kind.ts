import type { NamedValue } from '../../kernel/index.ts';
import type { KubeObject, ResourceType } from '../../kubernetes/index.ts';
import type { Diagnostic, JsonObject } from '../../manifests/index.ts';

export interface RunObject extends KubeObject {
  readonly spec?: JsonObject;
  readonly status?: JsonObject;
}

/** What a run's object says of where it stands, and what it asks for. */
export interface Standing {
  /** Its status shows that some controller has started it. */
  readonly hasBegun: boolean;
  readonly end?: { readonly succeeded: boolean; readonly at: number };
  /** It is not to start yet, and none of its time is counted. */
  readonly isPending?: boolean;
  readonly ending?: 'drain' | 'stop' | 'terminate';
  readonly isSuspended?: boolean;
  /** The waiting nodes that someone has ended or given values, by their ids in the status. */
  readonly resumed?: readonly {
    readonly id: string;
    readonly phase: string;
    readonly message?: string;
    readonly values: readonly NamedValue[];
  }[];
}

export interface RunEvent {
  readonly type: 'Normal' | 'Warning';
  readonly reason: string;
  readonly message: string;
}

/** How upstream's users and tools speak through one kind of run. The dialect knows everything else about it. */
export interface ControlledKind {
  readonly kind: string;
  readonly group: string;
  readonly type: ResourceType;
  readonly statusSubresource?: 'status';
  /** Whether it is meant for this controller. */
  isOurs(object: RunObject, instanceId: string | undefined): boolean;
  standingOf(object: RunObject): Standing;
  /** The name of the ServiceAccount whose rights its resolvers have. */
  accountOf(run: JsonObject): string;
  pendingStatus?(object: RunObject): JsonObject;
  /** Of a run that can't start or go on. `cause` is the first diagnostic, if its input is at fault. */
  failure(
    object: RunObject,
    message: string,
    cause?: Diagnostic,
  ): { labels?: JsonObject; status: JsonObject; ttlMs?: number };
  eventOf(status: JsonObject): RunEvent | undefined;
  /** The same status in less space, if upstream's clients know a way. */
  compress?(status: JsonObject): Promise<JsonObject>;
  /** With no more than `most` entries in whatever grows with the run. */
  thin(status: JsonObject, most: number): JsonObject;
}
