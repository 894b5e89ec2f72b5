import type { Dialect } from '../dialect/index.ts';

/** By API group. Each is loaded only for input that uses it. */
export const DIALECTS = new Map<string, () => Promise<Dialect>>([
  ['argoproj.io', async () => (await import('../argo/index.ts')).argo],
  ['tekton.dev', async () => (await import('../tekton/index.ts')).tekton],
]);
