// Carrying artifacts between the engine's repository and a pod, each over a connection of its own.
import { randomUUID } from 'node:crypto';
import { createReadStream, createWriteStream } from 'node:fs';
import { mkdir, rm, stat } from 'node:fs/promises';
import { finished, pipeline } from 'node:stream/promises';
import { PlanError, type ArtifactLocation, type PodPlan } from '../../../pod/index.ts';
import { backoffMs, errorMessage, pause } from '../../../system/index.ts';
import { BUSYBOX, containersOf } from '../layout.ts';
import type { Answer, Transfer } from '../protocol.ts';
import type { EngineRepository } from '../setup.ts';
import type { Exec } from './exec.ts';

const TRIES = 5;

function movesOf(plan: PodPlan): { type: Transfer['type']; name: string; at: ArtifactLocation }[] {
  const outputs = containersOf(plan).flatMap(({ artifacts = [] }) => artifacts);
  return [
    ...(plan.artifacts ?? []).map(({ name, from }) => ({ type: 'fetch' as const, name, at: from })),
    ...outputs.map(({ name, to }) => ({ type: 'deliver' as const, name, at: to })),
  ];
}

/** Refuses a plan before its steps have done work that could not be kept. */
export function checkRepository(plan: PodPlan, repository: EngineRepository | undefined): void {
  const homeless = repository ? undefined : movesOf(plan).find(({ at }) => at.kind === 'repository');
  if (!homeless) return;
  const way = 'name a bucket in the ConfigMap "artifact-repositories", or give the artifact a location of its own';
  throw new PlanError(
    'artifact',
    `artifact "${homeless.name}" has nowhere to be kept: no repository is configured; ${way}`,
  );
}

/** A pod may move only what its plan names. */
export async function carry(
  transfer: Transfer,
  plan: PodPlan,
  { repository, exec }: { readonly repository: EngineRepository | undefined; readonly exec: Exec },
  signal: AbortSignal,
): Promise<Answer> {
  const location = movesOf(plan)
    .flatMap(({ type, at }) => (type === transfer.type && at.kind === 'repository' ? at : []))
    .find(({ key, bucket }) => key === transfer.key && bucket === transfer.bucket);
  if (!location || !repository) return { problem: `key "${transfer.key}" is not this pod's to ${transfer.type}` };
  const file = `${repository.scratchFolder}/parcel-${randomUUID()}`;
  try {
    await mkdir(repository.scratchFolder, { recursive: true, mode: 0o700 });
    if (transfer.type === 'deliver') {
      await persisting(signal, async () =>
        pipeline(await exec(['cat', transfer.file], signal), createWriteStream(file)),
      );
      await repository.unpack(file, location, signal);
      return {};
    }
    const found = await repository.pack(location, file, signal);
    if (found) await persisting(signal, () => upload(file, transfer.file, exec, signal));
    return { found };
  } catch (error) {
    return { problem: errorMessage(error) };
  } finally {
    await rm(file, { force: true });
  }
}

async function upload(file: string, to: string, exec: Exec, signal: AbortSignal): Promise<void> {
  const { size } = await stat(file);
  // Only a whole file takes the name, so one that a killed engine was still sending can do no harm.
  const script = `"$0" head -c ${size} >"$1.$$" && [ $("$0" stat -c %s "$1.$$") = ${size} ] && "$0" mv "$1.$$" "$1"`;
  const stream = await exec(['sh', '-c', script, BUSYBOX, to], signal);
  const source = createReadStream(file).on('error', (error) => stream.destroy(error));
  source.pipe(stream, { end: false });
  await finished(stream.resume(), { writable: false }).finally(() => {
    source.destroy();
    stream.destroy();
  });
}

async function persisting(signal: AbortSignal, work: () => Promise<void>): Promise<void> {
  for (let tries = 1; ; tries++) {
    try {
      return await work();
    } catch (error) {
      if (tries === TRIES || signal.aborted) throw error;
      await pause(backoffMs(tries, 500, 10_000), signal);
    }
  }
}
