import { Readable } from 'node:stream';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readFrames } from './frames.ts';

test('each byte keeps its stream and its place, however the connection cuts the frames', async () => {
  const frame = fc.tuple(fc.constantFrom('stdout', 'stderr'), fc.uint8Array({ maxLength: 20 }));
  const tagged = (frames) => frames.flatMap(([stream, bytes]) => [...bytes].map((byte) => `${stream} ${byte}`));
  await fc.assert(
    fc.asyncProperty(fc.array(frame), fc.integer({ min: 1, max: 60 }), async (frames, size) => {
      const wire = frames.flatMap(([stream, bytes]) => [
        stream === 'stdout' ? 1 : 2,
        0,
        0,
        0,
        0,
        0,
        0,
        bytes.length,
        ...bytes,
      ]);
      const chunks: Buffer[] = [];
      while (wire.length > 0) chunks.push(Buffer.from(wire.splice(0, size)));
      expect(tagged(await Readable.from(readFrames(Readable.from(chunks))).toArray())).toEqual(tagged(frames));
    }),
  );
});
