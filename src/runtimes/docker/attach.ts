import type { Socket } from 'node:net';
import type { Attachment, ContainerSpec, Stream } from '../../pod/index.ts';
import { errorCode, onAbort } from '../../system/index.ts';

import type { ContainerConfig, Holdings } from './holdings.ts';
import { readFrames } from './frames.ts';
import { resizer } from './resizer.ts';
import { failedExec } from './start-failures.ts';

/** The usual sequence starts with Ctrl-P, which the engine would hold back from the shell. */
const DETACH_KEYS = 'ctrl-^,ctrl-^,ctrl-^,ctrl-^';

export function withInput(config: ContainerConfig, { hasTerminal }: Attachment): ContainerConfig {
  // What the user types and reads is no log, and the engine is not to keep it.
  const HostConfig = { ...config.HostConfig, LogConfig: { Type: 'none' } };
  return { ...config, HostConfig, Tty: hasTerminal, OpenStdin: true, StdinOnce: true, AttachStdin: true };
}

/** Starts a container that was made `withInput` on this process's input and output, and gives its exit code. */
export async function startAttached(
  holdings: Holdings,
  id: string,
  spec: ContainerSpec,
  { hasTerminal, signal }: Attachment,
): Promise<number> {
  const { api } = holdings;
  const { stdin, stdout } = process;
  const query = { stream: '1', stdin: '1', stdout: '1', stderr: '1', detachKeys: DETACH_KEYS };
  const socket = await api.hijack(`POST /containers/${id}/attach`, { query });
  // A call that fails here has met the container's end, or a lost engine that the wait will report.
  const inPassing = (call: Promise<unknown>) => void call.catch(() => undefined);
  const ended = new AbortController();
  const sendSize = () =>
    api.json(`POST /containers/${id}/resize`, { query: { h: String(stdout.rows), w: String(stdout.columns) } });
  const resize = resizer(sendSize, ended.signal);
  const interrupt = () => inPassing(holdings.kill(id, 'SIGINT'));
  const stopListening = onAbort(signal, () => inPassing(holdings.kill(id, 'SIGKILL')));
  try {
    await api.json(`POST /containers/${id}/start`);
    process.on('SIGINT', interrupt);
    if (hasTerminal) {
      stdin.setRawMode(true);
      stdout.on('resize', resize);
      resize();
    }
    stdin.pipe(socket);
    const unrunCode = await passOutput(hasTerminal ? asOneStream(socket) : readFrames(socket), spec);
    const { StatusCode: code } = await api.json<{ StatusCode: number }>(`POST /containers/${id}/wait`);
    return code === 1 ? (unrunCode ?? code) : code;
  } finally {
    ended.abort();
    stopListening();
    process.off('SIGINT', interrupt);
    stdout.off('resize', resize);
    if (hasTerminal) stdin.setRawMode(false);
    stdin.unpipe(socket).pause();
    socket.destroy();
  }
}

async function* asOneStream(socket: Socket): AsyncGenerator<[Stream, Buffer]> {
  for await (const chunk of socket as AsyncIterable<Buffer>) yield ['stdout', chunk];
}

/** Gives an exit code if the output is only an init's word that the command could not be run. */
async function passOutput(output: AsyncIterable<[Stream, Buffer]>, spec: ContainerSpec): Promise<number | undefined> {
  let unrunCode: number | undefined;
  let isFirst = true;
  try {
    for await (const [stream, chunk] of output) {
      const failure = isFirst ? failedExec(Buffer.from(chunk.toString().replace(/\r\n$/, '\n')), spec) : undefined;
      unrunCode = failure?.exitCode;
      isFirst = false;
      await new Promise((resolve) => process[stream].write(failure?.line ?? chunk, resolve));
    }
  } catch (error) {
    // The engine closes the connection when the container ends, though input may still be on its way.
    if (!['EPIPE', 'ECONNRESET'].includes(errorCode(error) ?? '')) throw error;
  }
  return unrunCode;
}
