import type { OpenShell } from '../../engine/index.ts';
import type { ContainerResult, ShellRequest } from '../../pod/index.ts';
import { asShellWord, clipped } from '../../text/index.ts';
import { EXIT } from '../exit-status.ts';
import { tell } from './write.ts';

const LONGEST_COMMAND = 2000;

/** Hands the terminal to a shell, or one command, in the place of a step. Gives its exit code. */
export async function attendShell(step: ContainerResult, open: OpenShell, command?: string[]): Promise<number> {
  const hangUp = new AbortController();
  let isOpen = false;
  const end = () => hangUp.abort();
  // Once the shell is open, Ctrl-C is for what runs in it.
  const onCtrlC = () => isOpen || end();
  process.on('SIGINT', onCtrlC).on('SIGQUIT', onCtrlC).on('SIGTERM', end).on('SIGHUP', end);
  try {
    return await open({
      command,
      hasTerminal: process.stdin.isTTY && process.stdout.isTTY,
      signal: hangUp.signal,
      onOpen(found) {
        isOpen = true;
        const lines = [...(command ? [] : greeting(step, found.argv)), ...missingFiles(step, found)];
        for (const line of lines) tell(line);
      },
    });
  } catch (error) {
    if (hangUp.signal.aborted) return EXIT.interrupted;
    throw error;
  } finally {
    process.off('SIGINT', onCtrlC).off('SIGQUIT', onCtrlC).off('SIGTERM', end).off('SIGHUP', end);
  }
}

function greeting({ label, state, exitCode }: ContainerResult, argv: readonly string[]): string[] {
  const endings = { exited: `exited with code ${exitCode}`, timedOut: 'ran out of time', stopped: 'was stopped' };
  const ending = new Map(Object.entries(endings)).get(state) ?? 'never ran';
  const shown = clipped(argv.map(asShellWord).join(' '), LONGEST_COMMAND);
  return [
    `This is a shell in ${label}, which ${ending}. Leave it with "exit". The step's command was:`,
    ...shown.split('\n').map((part) => `  ${part}`),
  ];
}

function missingFiles(step: ContainerResult, { hasVolumes, hasChanges }: Parameters<ShellRequest['onOpen']>[0]) {
  if (!hasVolumes)
    return ["The pod's own files were not kept, so they are as at its start. Shared volumes are as they are now."];
  return hasChanges || step.startedAt === undefined ? [] : ['What the step wrote outside its volumes was not kept.'];
}
