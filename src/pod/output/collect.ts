import { stat } from 'node:fs/promises';
import { posix } from 'node:path';
import type { ArtifactOutput, ArtifactStore, SavedArtifact } from '../artifacts.ts';
import { PlanError } from '../errors.ts';
import type { OutputTaps } from './output-taps.ts';
import { readOutput } from './outputs.ts';
import type { ContainerPlan } from '../plan.ts';
import type { ContainerResult } from '../result.ts';
import type { Container, ContainerSpec } from '../runtime.ts';

interface Collected {
  readonly products: Pick<ContainerResult, 'stdout' | 'outputs' | 'artifacts'>;
  /** The first thing that could not be collected. */
  readonly fault?: PlanError;
}

interface EndedContainer {
  readonly container: ContainerPlan;
  readonly spec: ContainerSpec;
  readonly running: Container;
  readonly taps: OutputTaps;
}

/** Gathers all it can of what a container produced: a failed step's log is wanted most when its other outputs are missing. */
export async function collect(
  { container, spec, running, taps }: EndedContainer,
  store: ArtifactStore,
  signal: AbortSignal,
): Promise<Collected> {
  let fault: PlanError | undefined;
  const tolerating = async <T>(work: () => T | Promise<T>): Promise<T | undefined> => {
    try {
      return await work();
    } catch (error) {
      if (error instanceof PlanError) fault ??= error;
      else if (signal.aborted) fault ??= new PlanError('artifact', `stopped while saving what "${spec.name}" produced`);
      else throw error;
      return undefined;
    }
  };
  const locate = async (path: string): Promise<string | undefined> => {
    const resolved = posix.resolve(spec.workingDir ?? '/', path);
    // An empty value comes to this, and a runtime would set about copying every file that the container has.
    if (resolved === '/')
      throw new PlanError('output', `the output path "${path}" of "${spec.name}" is its whole root`);
    return running.locate(resolved);
  };
  const read = async (name: string, path: string, hasDefault = false): Promise<string | undefined> => {
    const located = await locate(path);
    if (hasDefault && located !== undefined && (await stat(located).catch(() => undefined))?.isDirectory())
      return undefined;
    return located === undefined ? undefined : readOutput(`output "${name}" of "${spec.name}" (${path})`, located);
  };
  const save = async (artifact: ArtifactOutput): Promise<SavedArtifact | undefined> => {
    const { name, path, to, optional } = artifact;
    const source = path === undefined ? taps.logFile : await locate(path);
    if (source === undefined && optional) return undefined;
    if (source === undefined) throw new PlanError('artifact', `artifact "${name}": ${path}: no such file or directory`);
    await store.save(artifact, source, signal);
    return { name, location: to };
  };

  const stdout = await tolerating(() => taps.captured());
  const outputs: { name: string; value: string }[] = [];
  for (const { name, path, hasDefault } of container.outputs ?? []) {
    const value = await tolerating(() => read(name, path, hasDefault));
    if (value !== undefined) outputs.push({ name, value });
  }
  const artifacts: SavedArtifact[] = [];
  for (const artifact of container.artifacts ?? []) {
    const saved = await tolerating(() => save(artifact));
    if (saved) artifacts.push(saved);
  }
  const products = {
    ...(stdout !== undefined && { stdout }),
    ...(container.outputs && { outputs }),
    ...(container.artifacts && { artifacts }),
  };
  return { products, fault };
}
