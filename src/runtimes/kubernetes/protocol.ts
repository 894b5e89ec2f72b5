// What the engine and a pod's agent say to each other. Either may be cut off at any point, and the engine may be replaced.
import type { Writable } from 'node:stream';
import type { ConfigRef, ContainerResult, Image, PodPlan, PodResult, Stream } from '../../pod/index.ts';

/** Changes when an engine could no longer adopt the pods of the one before it. */
export const PROTOCOL = 1;

/** All that the agent needs. It travels only over the connection, so no object in the cluster holds it. */
export interface Assignment {
  readonly plan: PodPlan;
  /** Values are in base64. */
  readonly config: readonly (Pick<ConfigRef, 'kind' | 'name'> & { readonly entries: readonly [string, string][] })[];
  /** By container, where the plan leaves something to the image. */
  readonly images: readonly (readonly [container: string, image: Image])[];
  /** The volumes that the agent has, and the name of each in `VOLUMES_FOLDER`. */
  readonly volumes: readonly (readonly [volume: string, folder: string])[];
  readonly sendsLogs: boolean;
}

export type Order =
  /** Answers `hello`: send the events numbered above `after`. */
  | { readonly type: 'resume'; readonly after: number }
  | { readonly type: 'assign'; readonly assignment: Assignment }
  /** The log lines up to this event are safe. */
  | { readonly type: 'ack'; readonly upTo: number }
  | { readonly type: 'stop' | 'hurry' }
  /** A container has ended, perhaps before its shim could say a word. */
  | { readonly type: 'gone'; readonly index: number; readonly why: string }
  | ({ readonly type: 'answer'; readonly to: number } & Answer)
  /** The result is safe, and the agent may exit. */
  | { readonly type: 'release' };

export interface Answer {
  readonly found?: boolean;
  readonly problem?: string;
}

/** Asks the engine to move an object between its repository and `file` in the agent's container. */
export interface Transfer {
  readonly type: 'fetch' | 'deliver';
  readonly key: string;
  readonly bucket?: string;
  readonly file: string;
}

export type AgentEvent =
  | { readonly type: 'start'; readonly container: string }
  /** Its body is whole lines, with Secrets hidden. */
  | { readonly type: 'log'; readonly container: string; readonly stream: Stream }
  | { readonly type: 'end'; readonly result: ContainerResult }
  | { readonly type: 'waiting'; readonly reason?: string }
  | { readonly type: 'ready'; readonly ip: string }
  | Transfer
  /** Unless `endsItself`, some container never came up, and the pod must be deleted. */
  | { readonly type: 'result'; readonly result: PodResult; readonly endsItself: boolean };

export type Report =
  | { readonly type: 'hello'; readonly protocol: number; readonly isAssigned: boolean }
  | (AgentEvent & { readonly number: number });

export interface Frame<T> {
  readonly message: T;
  readonly body: Buffer;
}

const LENGTHS_BYTES = 8;
/** Above any result that the driver lets through. */
const MAX_FRAME_BYTES = 500 * 1024 * 1024;

/** A frame is two lengths, a message in JSON, and a body of any bytes. */
export function encodeFrame(message: Order | Report, body: Buffer = Buffer.alloc(0)): Buffer {
  const json = Buffer.from(JSON.stringify(message));
  const lengths = Buffer.allocUnsafe(LENGTHS_BYTES);
  lengths.writeUInt32BE(json.length, 0);
  lengths.writeUInt32BE(body.length, 4);
  return Buffer.concat([lengths, json, body]);
}

export function send(to: Writable | undefined, message: Order | Report): void {
  if (to?.writable) to.write(encodeFrame(message));
}

/** A frame that the end of the stream cuts short is dropped. */
export async function* readFrames<T extends Order | Report>(chunks: AsyncIterable<Buffer>): AsyncGenerator<Frame<T>> {
  let held: Buffer[] = [];
  let [size, wanted] = [0, LENGTHS_BYTES];
  for await (const chunk of chunks) {
    held.push(chunk);
    size += chunk.length;
    if (size < wanted) continue;
    let bytes = held.length === 1 ? chunk : Buffer.concat(held);
    for (wanted = LENGTHS_BYTES; bytes.length >= LENGTHS_BYTES; wanted = LENGTHS_BYTES) {
      const bodyAt = LENGTHS_BYTES + bytes.readUInt32BE(0);
      wanted = bodyAt + bytes.readUInt32BE(4);
      if (wanted > MAX_FRAME_BYTES) throw new RangeError(`a message of ${wanted} bytes is too large`);
      if (bytes.length < wanted) break;
      yield {
        message: JSON.parse(bytes.toString('utf8', LENGTHS_BYTES, bodyAt)) as T,
        body: bytes.subarray(bodyAt, wanted),
      };
      bytes = bytes.subarray(wanted);
    }
    [held, size] = [[bytes], bytes.length];
  }
}
