import { lstat, mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ApiError, UnreachableError, type KubeClient } from '../../kubernetes/index.ts';
import type { Json } from '../../manifests/index.ts';
import type { ArtifactInput, ArtifactStore } from '../../pod/index.ts';
import { pause } from '../../system/index.ts';
import type { Address } from './actions.ts';
import type { Condition } from './conditions.ts';
import { ResourceFault } from './fault.ts';

export { act } from './actions.ts';

/** More than the API server takes. */
const MAX_MANIFEST_BYTES = 8 * 1024 * 1024;
const LONGEST_WAIT_MS = 2000;

export async function readManifest(artifacts: ArtifactStore, input: Omit<ArtifactInput, 'to'>, signal: AbortSignal) {
  const folder = await mkdtemp(join(tmpdir(), 'windlass-manifest-'));
  const path = join(folder, 'manifest');
  try {
    const found = (await artifacts.load(input, path, signal)) ? await lstat(path) : undefined;
    if (found?.isFile() && found.size <= MAX_MANIFEST_BYTES) return await readFile(path, 'utf8');
    throw new ResourceFault(`the artifact "${input.name}" must be one file of at most ${MAX_MANIFEST_BYTES} bytes`);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

export interface Conditions {
  /** All must hold. */
  readonly success: readonly Condition[];
  /** One is enough. */
  readonly failure: readonly Condition[];
}

/** Reads the objects until each has succeeded, and gives them. Reading again, unlike watching, takes no right but `get`. */
export async function awaitConditions(
  client: KubeClient,
  addresses: readonly Address[],
  { success, failure }: Conditions,
  signal: AbortSignal,
): Promise<Json[]> {
  const read = ({ namespace, name, ...type }: Address) =>
    client.resources(type, namespace).get(name, { signal }) as Promise<unknown> as Promise<Json>;
  for (let waitMs = 50; ; waitMs = Math.min(waitMs * 1.5, LONGEST_WAIT_MS)) {
    const objects = await Promise.all(addresses.map(read)).catch((error: unknown) => {
      if (error instanceof UnreachableError || (error instanceof ApiError && error.status >= 429)) return undefined;
      throw error;
    });
    const met = failure.find((condition) => objects?.some((object) => condition.holds(object)));
    if (met) throw new ResourceFault(`failure condition '${met.written}' evaluated true`);
    if (objects?.every((object) => success.every((condition) => condition.holds(object)))) return objects;
    await pause(waitMs, signal);
  }
}
