import type { Stream } from '../../pod/index.ts';

const HEADER_BYTES = 8;

/**
 * Parts the two streams that the engine sends over one connection. A frame is its stream's number, three zeros, a
 * 32-bit length and that many bytes. Frames that arrive together are joined, since a log has one for each line.
 */
export async function* readFrames(source: AsyncIterable<Buffer>): AsyncGenerator<[Stream, Buffer]> {
  let header: Buffer = Buffer.alloc(0);
  let stream: Stream = 'stdout';
  let left = 0;
  for await (const chunk of source) {
    let pieces: Buffer[] = [];
    for (let at = 0; at < chunk.length;) {
      const piece = chunk.subarray(at, at + (left || HEADER_BYTES - header.length));
      at += piece.length;
      if (left > 0) {
        pieces.push(piece);
        left -= piece.length;
        continue;
      }
      header = header.length === 0 ? piece : Buffer.concat([header, piece]);
      if (header.length < HEADER_BYTES) break;
      const next = header.readUInt8(0) < 2 ? 'stdout' : 'stderr';
      if (next !== stream && pieces.length > 0) {
        yield [stream, Buffer.concat(pieces)];
        pieces = [];
      }
      [stream, left, header] = [next, header.readUInt32BE(4), Buffer.alloc(0)];
    }
    if (pieces.length > 0) yield [stream, Buffer.concat(pieces)];
  }
}
