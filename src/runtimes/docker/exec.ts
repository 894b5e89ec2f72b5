import type { Socket } from 'node:net';
import { finished } from 'node:stream/promises';
import { setTimeout as delay } from 'node:timers/promises';
import { onAbort } from '../../system/index.ts';
import { Refusal, type Api } from './api.ts';

/** As a shell's code for a command that can't be run. */
const NOT_RUN = 126;

/** Starts a command in a running container, with its user, environment and working folder. */
export async function startExec(
  api: Api,
  container: string,
  argv: readonly string[],
  { hasInput = false } = {},
): Promise<{ id: string; socket: Socket }> {
  const body = { Cmd: argv, AttachStdin: hasInput, AttachStdout: true, AttachStderr: true };
  const { Id: id } = await api.json<{ Id: string }>(`POST /containers/${container}/exec`, { body });
  return { id, socket: await api.hijack(`POST /exec/${id}/start`, { body: { Detach: false, Tty: false } }) };
}

/** The API can't end such a command, so one that is given up on runs until its container ends. */
export async function exitCodeOf(
  api: Api,
  container: string,
  argv: readonly string[],
  signal: AbortSignal,
): Promise<number> {
  try {
    const { id, socket } = await startExec(api, container, argv);
    const stopListening = onAbort(signal, () => socket.destroy());
    await finished(socket.resume(), { writable: false }).finally(() => (stopListening(), socket.destroy()));
    for (;;) {
      const state = await api.json<{ Running: boolean; ExitCode: number | null }>(`GET /exec/${id}/json`);
      if (!state.Running) return state.ExitCode ?? NOT_RUN;
      await delay(10, undefined, { signal });
    }
  } catch (error) {
    // The container has ended, or lacks the command.
    if (error instanceof Refusal) return NOT_RUN;
    throw error;
  }
}
