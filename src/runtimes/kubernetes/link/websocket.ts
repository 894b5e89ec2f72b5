// As much of RFC 6455 as a client of the API server needs: binary messages, pings and closing.
import { randomBytes } from 'node:crypto';

const [CONTINUATION, BINARY, CLOSE, PING, PONG] = [0, 2, 8, 9, 10];

/** One whole message, masked as a client's must be. */
export function frameOf(payload: Buffer, opcode = BINARY): Buffer {
  const extra = payload.length < 126 ? 0 : payload.length < 65536 ? 2 : 8;
  const head = Buffer.alloc(2 + extra);
  head[0] = 0x80 | opcode;
  head[1] = 0x80 | (extra === 0 ? payload.length : extra === 2 ? 126 : 127);
  if (extra > 0) head.writeUIntBE(payload.length, extra === 2 ? 2 : 4, extra === 2 ? 2 : 6);
  const mask = randomBytes(4);
  const masked = Buffer.allocUnsafe(payload.length);
  for (let at = 0; at < payload.length; at++) masked[at] = (payload[at] ?? 0) ^ (mask[at & 3] ?? 0);
  return Buffer.concat([head, mask, masked]);
}

/** The server's messages, until it closes. `reply` takes the frames that answer its pings. */
export async function* messagesOf(
  chunks: AsyncIterable<Buffer>,
  reply: (frame: Buffer) => void,
): AsyncGenerator<Buffer> {
  let bytes: Buffer = Buffer.alloc(0);
  let parts: Buffer[] = [];
  for await (const chunk of chunks) {
    bytes = bytes.length === 0 ? chunk : Buffer.concat([bytes, chunk]);
    for (let frame = firstFrame(bytes); frame; frame = firstFrame(bytes)) {
      const { opcode, isLast, payload } = frame;
      bytes = frame.rest;
      if (opcode === CLOSE) return;
      if (opcode === PING) reply(frameOf(payload, PONG));
      if (opcode !== BINARY && opcode !== CONTINUATION) continue;
      parts.push(payload);
      if (!isLast) continue;
      yield parts.length === 1 ? payload : Buffer.concat(parts);
      parts = [];
    }
  }
}

function firstFrame(bytes: Buffer) {
  const [first = 0, short = 0] = bytes;
  const start = short < 126 ? 2 : short === 126 ? 4 : 10;
  if (bytes.length < start) return undefined;
  const end = start + (short < 126 ? short : short === 126 ? bytes.readUInt16BE(2) : bytes.readUIntBE(4, 6));
  if (bytes.length < end) return undefined;
  return {
    opcode: first & 0x0f,
    isLast: first >= 0x80,
    payload: bytes.subarray(start, end),
    rest: bytes.subarray(end),
  };
}
