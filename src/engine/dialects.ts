import type { Dialect, RunIdentity } from '../dialect/index.ts';
import type { History } from '../kernel/index.ts';
import type { JsonObject } from '../manifests/index.ts';
import { MachineError } from '../system/index.ts';

/** By API group. Each is loaded only for input that uses it. */
export const DIALECTS = new Map<string, () => Promise<Dialect>>([
  ['argoproj.io', async () => (await import('../argo/index.ts')).argo],
  ['tekton.dev', async () => (await import('../tekton/index.ts')).tekton],
]);

export async function dialectOf(group: string): Promise<Dialect> {
  const load = DIALECTS.get(group);
  if (!load) throw new MachineError(`this windlass doesn't know the resources of ${group}`);
  return load();
}

/** The run as upstream's resource. */
export async function resourceOf(
  run: RunIdentity & { readonly dialect: string },
  history: History,
): Promise<JsonObject> {
  return (await dialectOf(run.dialect)).status(run, history);
}
