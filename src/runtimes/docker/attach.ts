import type { Socket } from 'node:net';
import { finished } from 'node:stream/promises';
import type { Attachment } from '../../pod/index.ts';
import { errorCode, onAbort } from '../../system/index.ts';

import type { ContainerConfig, Fleet } from './fleet.ts';
import { readFrames } from './frames.ts';

export function withInput(config: ContainerConfig, { hasTerminal }: Attachment): ContainerConfig {
  // What the user types and reads is no log, and the engine is not to keep it.
  const HostConfig = { ...config.HostConfig, LogConfig: { Type: 'none' } };
  return { ...config, HostConfig, Tty: hasTerminal, OpenStdin: true, StdinOnce: true, AttachStdin: true };
}

/** Starts a container that was made `withInput` on this process's input and output, and gives its exit code. */
export async function startAttached(fleet: Fleet, id: string, { hasTerminal, signal }: Attachment): Promise<number> {
  const { api } = fleet;
  const { stdin, stdout } = process;
  const query = { stream: '1', stdin: '1', stdout: '1', stderr: '1' };
  const socket = await api.hijack(`POST /containers/${id}/attach`, { query });
  // A call that fails here has met the container's end, or a lost engine that the wait will report.
  const inPassing = (call: Promise<unknown>) => void call.catch(() => undefined);
  const resize = () => {
    const size = { h: String(stdout.rows), w: String(stdout.columns) };
    inPassing(api.json(`POST /containers/${id}/resize`, { query: size }));
  };
  const interrupt = () => inPassing(fleet.kill(id, 'SIGINT'));
  const stopListening = onAbort(signal, () => inPassing(fleet.kill(id, 'SIGKILL')));
  try {
    await api.json(`POST /containers/${id}/start`);
    process.on('SIGINT', interrupt);
    if (hasTerminal) {
      stdin.setRawMode(true);
      stdout.on('resize', resize);
      resize();
    }
    stdin.pipe(socket);
    await (hasTerminal ? passTerminal(socket) : passFrames(socket));
    return (await api.json<{ StatusCode: number }>(`POST /containers/${id}/wait`)).StatusCode;
  } finally {
    stopListening();
    process.off('SIGINT', interrupt);
    stdout.off('resize', resize);
    if (hasTerminal) stdin.setRawMode(false);
    stdin.unpipe(socket).pause();
    socket.destroy();
  }
}

async function passTerminal(socket: Socket): Promise<void> {
  socket.pipe(process.stdout, { end: false });
  await finished(socket, { writable: false }).catch(ifHungUp);
}

async function passFrames(socket: Socket): Promise<void> {
  try {
    for await (const [stream, chunk] of readFrames(socket)) {
      await new Promise((resolve) => process[stream].write(chunk, resolve));
    }
  } catch (error) {
    ifHungUp(error);
  }
}

/** The engine closes the connection when the container ends, though input may still be on its way. */
function ifHungUp(error: unknown): void {
  if (!['EPIPE', 'ECONNRESET'].includes(errorCode(error) ?? '')) throw error;
}
