// This machine may have no route to a container, so a connection is made inside the pod and carried over the API.
import { Duplex } from 'node:stream';
import { onAbort } from '../../system/index.ts';
import { Refusal, type Api } from './api.ts';
import { startExec } from './exec.ts';
import { readFrames } from './frames.ts';

/**
 * `nc` runs this once it has connected, on the socket. The `+` says so, ahead of anything from the server.
 * BusyBox's `cat` won't do: it waits inside `sendfile`, which locks the pipe against the engine's reading.
 */
const RELAY = 'exec 2>/dev/null; printf + >&4; { dd bs=64k <&3; kill $$; } 4>&- & exec dd bs=64k >&4';
const CONNECT = `exec nc "$1" "$2" -e sh -c '${RELAY}' 3<&0 4>&1`;

/** A TCP connection from the container `holder`. Closing either direction closes both. */
export async function tunnel(
  api: Api,
  holder: string,
  host: string,
  port: number,
  signal: AbortSignal,
): Promise<Duplex> {
  if (!/^[\w:][\w.:-]*$/.test(host)) throw new Error(`"${host}" is not a host name`);
  const argv = ['sh', '-c', CONNECT, 'sh', host, String(port)];
  const { socket } = await startExec(api, holder, argv, { hasInput: true }).catch((error: unknown) => {
    throw error instanceof Refusal ? new Error(`connect ${host}:${port}: ${error.message}`) : error;
  });
  const frames = readFrames(socket);
  const stopListening = onAbort(signal, () => socket.destroy());
  const first = await awaitConnection(frames, `${host}:${port}`)
    .catch((error: unknown) => {
      socket.destroy();
      signal.throwIfAborted();
      throw error;
    })
    .finally(stopListening);

  const nextChunk = async (): Promise<Buffer | null> => {
    for (let frame = await frames.next(); !frame.done; frame = await frames.next()) {
      if (frame.value[0] === 'stdout') return frame.value[1];
    }
    return null;
  };
  const connection = new Duplex({
    allowHalfOpen: false,
    read() {
      nextChunk().then(
        (chunk) => this.push(chunk),
        (error: Error) => this.destroy(error),
      );
    },
    write: (chunk: Buffer, _encoding, done) => void socket.write(chunk, done),
    final(done) {
      socket.end();
      done();
    },
    destroy(error, done) {
      socket.destroy();
      done(error);
    },
  });
  if (first.length > 0) connection.push(first);
  return connection;
}

/** Gives what came along with the sign of success. */
async function awaitConnection(frames: ReturnType<typeof readFrames>, address: string): Promise<Buffer> {
  let complaint = '';
  for (let frame = await frames.next(); !frame.done; frame = await frames.next()) {
    const [stream, chunk] = frame.value;
    if (stream === 'stdout' && chunk.toString('latin1', 0, 1) === '+') return chunk.subarray(1);
    complaint += chunk.toString();
  }
  // Some builds of `nc` fail without a word.
  const why = complaint.trim().replace(/^nc: (can't connect[^:]*: )?/, '') || 'Connection refused';
  throw Object.assign(new Error(`connect ${address}: ${why}`), /refused/i.test(why) && { code: 'ECONNREFUSED' });
}
