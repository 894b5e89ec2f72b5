import { closeSync, constants, fstatSync, openSync, readFileSync } from 'node:fs';
import { errorCode, withAccess } from '../../system/index.ts';
import { blame, PlanError } from '../errors.ts';
import type { PodPlan } from '../plan.ts';
import type { PodResult } from '../result.ts';
import type { PodVolumes } from '../volumes/volumes.ts';

/** For each output file, and for captured standard output. */
export const MAX_OUTPUT_BYTES = 64 * 1024 * 1024;

export function tooLarge(what: string): PlanError {
  return new PlanError(
    'output',
    `${what} is larger than the limit of 64 MiB; pass it on as an artifact or in a volume`,
  );
}

/** Journals hold outputs as JSON, in which a control character takes six bytes, so that is what the limit counts. */
export function asOutput(what: string, bytes: Buffer): string {
  const text = bytes.toString();
  if (text.length * 6 > MAX_OUTPUT_BYTES && JSON.stringify(text).length - 2 > MAX_OUTPUT_BYTES)
    throw tooLarge(`${what}, as JSON,`);
  return text;
}

/** The text of an output file, if there is one. */
export function readOutput(what: string, path: string): string | undefined {
  let file: number | undefined;
  try {
    // Opening a FIFO would otherwise wait for a writer, for ever.
    file = withAccess(() => openSync(path, constants.O_RDONLY | constants.O_NONBLOCK));
    const stats = fstatSync(file);
    if (!stats.isFile()) {
      const kind = stats.isDirectory() ? 'a folder' : stats.isFIFO() ? 'a FIFO' : 'a device';
      throw new PlanError('output', `${what} is ${kind}, and must be a plain file`);
    }
    if (stats.size > MAX_OUTPUT_BYTES) throw tooLarge(what);
    return asOutput(what, readFileSync(file));
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return undefined;
    throw error instanceof PlanError ? error : blame('output', `${what} can't be read`, error);
  } finally {
    if (file !== undefined) closeSync(file);
  }
}

/** Adds the outputs of the pod as a whole. One that can't be read fails a pod that nothing else has. */
export function withPodOutputs(result: PodResult, plan: PodPlan, volumes: PodVolumes): PodResult {
  if (!plan.outputs) return result;
  const outputs: { name: string; value: string }[] = [];
  let fault: PlanError | undefined;
  for (const { name, ...where } of plan.outputs) {
    try {
      const value = readOutput(`output "${name}"`, volumes.locate(where));
      if (value !== undefined) outputs.push({ name, value });
    } catch (error) {
      if (!(error instanceof PlanError)) throw error;
      fault ??= error;
    }
  }
  if (!fault || result.outcome !== 'succeeded') return { ...result, outputs };
  return { ...result, outputs, outcome: 'error', errorCause: 'output', message: fault.message };
}
