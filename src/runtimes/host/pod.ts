import { mkdirSync } from 'node:fs';
import { rename } from 'node:fs/promises';
import { resolve } from 'node:path';
import { connectDirectly } from '../../http/index.ts';
import { blame } from '../../pod/index.ts';
import type { ContainerSpec, HomeLoans, OutputListener, Pod, PodSpec } from '../../pod/index.ts';
import { isWithin, onAbort, removeTree, runInForeground } from '../../system/index.ts';
import { locateFile, makeWorkingFolder, movedPath } from './paths.ts';
import { startProcess, type Command, type ProcessTools, type RunningProcess } from './process.ts';

interface RunParts {
  readonly loans: HomeLoans;
  readonly warn: (message: string) => void;
}

export function createHostPod(spec: PodSpec, tools: ProcessTools, run: RunParts): Pod {
  const { warn } = run;
  const running = new Set<RunningProcess>();
  let started = 0;
  const launch = async (command: Command, onOutput: OutputListener): Promise<RunningProcess> => {
    const child = await startProcess(command, onOutput, tools);
    running.add(child);
    void child.exited.then(() => running.delete(child));
    return child;
  };
  if (spec.hostAliases.length > 0) warn(ignored('hostAliases'));

  return {
    ip: '127.0.0.1',
    pathFor: movedPath,
    connect: connectDirectly,
    async start(container, onOutput) {
      for (const field of unhonoured(container)) warn(ignored(field));
      const root = `${spec.folder}/${started++}`;
      const command = commandFor(container, root, spec.hostname);
      const takeBack = lendHomeFiles(container, command.env.HOME ?? root, root, run);
      const main = await launch(command, onOutput).catch((error: unknown) => {
        takeBack?.();
        throw error;
      });
      return {
        exited: main.exited.finally(takeBack),
        kill: (signal) => main.kill(signal),
        async exec(argv, signal) {
          const child = await launch({ ...command, argv }, () => undefined);
          const kill = (): void => child.kill('SIGKILL');
          return child.exited.finally(onAbort(signal, kill));
        },
        locate: async (path) => locateFile(path, container.mounts, root),
        keepChanges: (folder) => rename(root, folder),
      };
    },
    attach(container, { changes: root = `${spec.folder}/attached`, signal }) {
      const { argv, env, cwd } = commandFor(container, root, spec.hostname);
      const takeBack = lendHomeFiles(container, env.HOME ?? root, root, run);
      return runInForeground(argv, { env, cwd }, signal).finally(takeBack);
    },
    async remove() {
      for (const child of running) child.kill('SIGKILL');
      await Promise.all([...running].map(({ exited }) => exited));
      await removeTree(spec.folder);
    },
  };
}

function commandFor(container: ContainerSpec, root: string, hostname: string): Command {
  const defaults = { HOME: root, PATH: process.env.PATH ?? '/usr/local/bin:/usr/bin:/bin', HOSTNAME: hostname };
  const env = { ...defaults, ...Object.fromEntries(container.env) };
  try {
    return { argv: container.argv, env, cwd: makeWorkingFolder(container, root) };
  } catch (error) {
    throw blame('config', `can't make the working folder of "${container.name}"`, error);
  }
}

/** A `HOME` outside the pod may be the user's own, so nothing is written there. */
function lendHomeFiles(
  { homeFiles, mounts }: ContainerSpec,
  home: string,
  root: string,
  { loans, warn }: RunParts,
): (() => void) | undefined {
  if (!homeFiles?.length) return undefined;
  if (home === root || mounts.some(({ source }) => isWithin(source, resolve(home)))) {
    mkdirSync(home, { recursive: true });
    return loans.lend(resolve(home), homeFiles);
  }
  warn(`the host runtime puts no credentials in HOME=${home}, which is outside the step's volumes`);
  return undefined;
}

function unhonoured({ user, readOnlyRoot, privileged }: ContainerSpec): string[] {
  return [
    ...(user !== undefined && user !== String(process.getuid?.()) ? ['the user and group a step asks for'] : []),
    ...(readOnlyRoot ? ['readOnlyRootFilesystem'] : []),
    ...(privileged ? ['privileged'] : []),
  ];
}

function ignored(what: string): string {
  return `the host runtime runs steps as plain processes of yours, and ignores ${what}`;
}
