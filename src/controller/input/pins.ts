import type { RemoteSettings } from '../../engine/input/remotes.ts';
import type { JsonObject } from '../../manifests/index.ts';

/** What a run was built from, kept in its journal so that a replay builds the same program. Add fields, but change none. */
export interface Pins {
  /** The run itself, in the first commit and in a retry's, if it was edited. */
  readonly run?: JsonObject;
  /** What was looked up, by `kind/namespace/name`; null if it wasn't there. Secrets are without their values. */
  readonly objects: readonly (readonly [key: string, object: JsonObject | null])[];
  readonly remotes?: RemoteSettings['pins'];
  readonly gitImage?: string;
}

export function mergePins(all: readonly Pins[]): Pins | undefined {
  const [first] = all;
  return (
    first && { ...first, run: all.findLast(({ run }) => run)?.run, objects: all.flatMap(({ objects }) => objects) }
  );
}
