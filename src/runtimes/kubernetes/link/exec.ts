import { randomBytes } from 'node:crypto';
import { Duplex } from 'node:stream';
import { onAbort } from '../../../system/index.ts';
import { AGENT, BUSYBOX } from '../layout.ts';
import type { ClusterSetup } from '../setup.ts';
import { frameOf, messagesOf } from './websocket.ts';

/** What a stream fails with when its command's ending was never heard. */
export const CUT = 'the connection was cut';

const [STDIN, STDOUT, STDERR, STATUS] = [0, 1, 2, 3];
const MESSAGE_BYTES = 32 * 1024;

/**
 * Runs a busybox command in a pod's agent container, and gives its standard input and output. The output ends if the
 * command succeeds; if it fails, or the connection is cut, the stream fails. Its input can't be ended.
 */
export type Exec = (command: readonly string[], signal: AbortSignal) => Promise<Duplex>;

export function execIn({ client, namespace }: Pick<ClusterSetup, 'client' | 'namespace'>, pod: string): Exec {
  return async (command, signal) => {
    const query = new URLSearchParams({ container: AGENT, stdin: 'true', stdout: 'true', stderr: 'true' });
    for (const word of [BUSYBOX, ...command]) query.append('command', word);
    const socket = await client.upgrade({
      path: `/api/v1/namespaces/${encodeURIComponent(namespace)}/pods/${encodeURIComponent(pod)}/exec?${query.toString()}`,
      headers: {
        connection: 'Upgrade',
        upgrade: 'websocket',
        'sec-websocket-version': '13',
        'sec-websocket-key': randomBytes(16).toString('base64'),
        // Every release of Kubernetes speaks this one, and passes it straight to the node.
        'sec-websocket-protocol': 'v4.channel.k8s.io',
      },
      patienceMs: 0,
      signal,
    });
    const stream = standardStreams(socket);
    return stream
      .on('error', () => undefined)
      .on(
        'close',
        onAbort(signal, () => socket.destroy()),
      );
  };
}

function standardStreams(socket: Duplex): Duplex {
  const output = outputOf(socket.on('error', () => undefined));
  return new Duplex({
    read() {
      output.next().then(
        (next) => this.push(next.done ? null : next.value),
        (error: Error) => this.destroy(error),
      );
    },
    write(chunk: Buffer, _encoding, done) {
      const frames: Buffer[] = [];
      for (let at = 0; at < chunk.length; at += MESSAGE_BYTES) {
        frames.push(frameOf(Buffer.concat([Buffer.of(STDIN), chunk.subarray(at, at + MESSAGE_BYTES)])));
      }
      socket.write(Buffer.concat(frames), () => done());
    },
    destroy(error, done) {
      socket.destroy();
      done(error);
    },
  });
}

async function* outputOf(socket: Duplex): AsyncGenerator<Buffer, void> {
  let [complaint, status] = ['', ''];
  for await (const message of messagesOf(socket, (frame) => socket.write(frame))) {
    const data = message.subarray(1);
    if (message[0] === STDOUT && data.length > 0) yield data;
    else if (message[0] === STDERR) complaint = (complaint + data.toString()).slice(-1000);
    else if (message[0] === STATUS) status += data.toString();
  }
  const ending = JSON.parse(status || '{}') as { status?: string; message?: string };
  if (ending.status !== 'Success') throw new Error(complaint.trim() || ending.message || CUT);
}
