import { Header, Pax } from 'tar';
import type { ArtifactContent } from '../backend.ts';
import { isRefused } from '../refusal.ts';

const BLOCK = 512;

/** An artifact that is stored as a folder, as one tar. `open` gives what is at a path inside it. */
export async function* tarOf(
  name: string,
  entries: readonly string[],
  open: (path: readonly string[]) => Promise<ArtifactContent>,
): AsyncGenerator<Buffer> {
  const pending = [...entries];
  for (const path of pending) {
    // A symbolic link may lead nowhere, or out of the artifact.
    const content = await open(path.split('/').filter(Boolean)).catch((error: unknown) => {
      if (!isRefused(error, 'not-found', 'invalid')) throw error;
    });
    if (content?.kind === 'folder') for (const entry of content.entries) pending.push(path + entry);
    if (content?.kind !== 'file') continue;
    const { size, body } = content;
    try {
      const [fields, block] = [{ path: `${name}/${path}`, size }, Buffer.alloc(BLOCK)];
      if (new Header({ ...fields, type: 'File', mode: 0o644, mtime: new Date() }).encode(block))
        yield new Pax(fields).encode();
      yield block;
      yield* body as AsyncIterable<Buffer>;
      if (size % BLOCK > 0) yield Buffer.alloc(BLOCK - (size % BLOCK));
    } finally {
      body.destroy();
    }
  }
  yield Buffer.alloc(2 * BLOCK);
}
