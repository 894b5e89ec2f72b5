import fc from 'fast-check';
import { expect, test } from 'vitest';
import { encodeFrame, readFrames } from '../protocol.ts';
import { frameOf, messagesOf } from './websocket.ts';

const bytes = fc
  .constantFrom(0, 1, 125, 126, 65_535, 65_536, 70_000)
  .map((length) => Buffer.alloc(length, `${length}.`));
const cuts = fc.array(fc.oneof(fc.integer({ min: 1, max: 12 }), fc.integer({ min: 1, max: 100_000 })));

async function* inChunks(whole: Buffer, sizes: readonly number[]) {
  for (const size of [...sizes, whole.length]) {
    yield whole.subarray(0, size);
    whole = whole.subarray(size);
  }
}

async function all<T>(items: AsyncIterable<T>): Promise<T[]> {
  const list: T[] = [];
  for await (const item of items) list.push(item);
  return list;
}

/** A server's frames are a client's, without the mask. */
function unmasked(payload: Buffer, opcode?: number): Buffer {
  const frame = frameOf(payload, opcode);
  const at = frame.length - payload.length;
  frame[1]! &= 0x7f;
  return Buffer.concat([
    frame.subarray(0, at - 4),
    frame.subarray(at).map((byte, index) => byte ^ frame[at - 4 + (index % 4)]!),
  ]);
}

test("the agent's frames come out the same however they are cut up, and half a frame is dropped", () =>
  fc.assert(
    fc.asyncProperty(fc.array(bytes, { maxLength: 4 }), cuts, async (bodies, sizes) => {
      const frames = bodies.map((body, upTo) => encodeFrame({ type: 'ack', upTo }, body));
      const read = await all(
        readFrames(inChunks(Buffer.concat([...frames, encodeFrame({ type: 'stop' }).subarray(0, -1)]), sizes)),
      );
      expect(read.map(({ message, body }) => [message, String(body)])).toEqual(
        bodies.map((body, upTo) => [{ type: 'ack', upTo }, String(body)]),
      );
    }),
    { numRuns: 40 },
  ));

test("so do a WebSocket's messages, whose pings are answered", () =>
  fc.assert(
    fc.asyncProperty(fc.array(bytes, { maxLength: 4 }), cuts, async (payloads, sizes) => {
      const frames = payloads.flatMap((payload) => [unmasked(payload), unmasked(Buffer.alloc(0), 9)]);
      const replies: Buffer[] = [];
      const read = await all(messagesOf(inChunks(Buffer.concat(frames), sizes), (frame) => replies.push(frame)));
      expect(read.map(String)).toEqual(payloads.map(String));
      expect(replies.map(([first]) => first)).toEqual(payloads.map(() => 0x8a));
    }),
    { numRuns: 40 },
  ));

test('a message may come in fragments', async () => {
  const fragments = Buffer.from('0203 48656c 8002 6c6f'.replaceAll(' ', ''), 'hex');
  expect((await all(messagesOf(inChunks(fragments, []), () => undefined))).map(String)).toEqual(['Hello']);
});
