// The `host` runtime: a container is a plain process on this machine's tools, with its volumes at other paths.
import { accessSync, constants, mkdirSync, mkdtempSync } from 'node:fs';
import { basename } from 'node:path';
import { connectDirectly } from '../../http/index.ts';
import { HomeLoans, type Runtime } from '../../pod/index.ts';
import { errorMessage, MachineError, removeTree } from '../../system/index.ts';
import { PipePool } from './pipes.ts';
import { createHostPod } from './pod.ts';
import type { ProcessTools } from './process.ts';
import { startWarden } from './warden.ts';

interface HostOptions {
  readonly scratchFolder: string;
  readonly warn: (message: string) => void;
}

/** Why the runtime can't work here, if it can't. */
export function hostProblem(): string | undefined {
  if (process.platform !== 'linux' && process.platform !== 'darwin') return 'it needs Linux or macOS';
  try {
    accessSync('/bin/sh', constants.X_OK);
    return undefined;
  } catch {
    return 'it needs /bin/sh';
  }
}

export function createHost({ scratchFolder, warn }: HostOptions): Runtime {
  let tools: Promise<ProcessTools> | undefined;
  const loans = new HomeLoans(scratchFolder);
  return {
    name: 'host',
    async prepareImage(reference) {
      if (reference !== 'host')
        warn("the host runtime uses no images: steps run on this machine's own tools and files");
      return { reference, entrypoint: [], cmd: [], env: [] };
    },
    async createPod(spec) {
      await removeTree(spec.folder);
      return createHostPod(spec, await (tools ??= startTools(scratchFolder)), { loans, warn });
    },
    connect: connectDirectly,
    async close() {
      // If they failed to start, the pod that asked for them has said so.
      const started = await tools?.catch(() => undefined);
      await started?.warden.close();
    },
  };
}

async function startTools(scratchFolder: string): Promise<ProcessTools> {
  const folder = makeOwnFolder(scratchFolder);
  const runMark = `${basename(folder)}-${process.pid}-`;
  let marks = 0;
  return {
    warden: await startWarden(runMark, folder),
    // On macOS, opening /dev/stderr duplicates the descriptor, which works for a socket too.
    pipes: process.platform === 'linux' ? new PipePool(folder) : undefined,
    // The closing dash keeps mark 1 from being a prefix of mark 10.
    newMark: () => `${runMark}${marks++}-`,
  };
}

function makeOwnFolder(scratchFolder: string): string {
  try {
    mkdirSync(scratchFolder, { recursive: true, mode: 0o700 });
    return mkdtempSync(`${scratchFolder}/host-`);
  } catch (error) {
    throw new MachineError(`the host runtime can't make its folder: ${errorMessage(error)}`, { cause: error });
  }
}
