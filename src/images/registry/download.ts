import { ftruncateSync } from 'node:fs';
import { open, rm, type FileHandle } from 'node:fs/promises';
import { Digester } from '../digest.ts';
import type { Descriptor } from '../manifest.ts';
import type { ContentStore } from './content-store.ts';
import type { Endpoint } from './endpoint.ts';
import { RegistryError } from './errors.ts';
import { refusal, retrying } from './transport.ts';

interface Download {
  readonly blob: Descriptor;
  readonly onBytes: (soFar: number) => void;
}

/** Puts a blob in the store once its size and digest are right. After a cut it asks only for the rest. */
export async function download(
  from: Endpoint,
  wanted: Download,
  store: ContentStore,
  signal: AbortSignal,
): Promise<void> {
  const draft = store.newDraft();
  try {
    const file = await open(draft, 'ax');
    await receive(from, wanted, file, signal).finally(() => file.close());
    store.commit(draft, wanted.blob.digest);
  } finally {
    await rm(draft, { force: true });
  }
}

async function receive(
  from: Endpoint,
  { blob, onBytes }: Download,
  file: FileHandle,
  signal: AbortSignal,
): Promise<void> {
  const { digest, size } = blob;
  let digester = new Digester(digest);
  let bytes = 0;
  const tryOnce = async () => {
    const resumes = bytes > 0 && bytes < size;
    const answer = await from.request('GET', `blobs/${digest}`, resumes ? { range: `bytes=${bytes}-` } : {}, signal);
    try {
      const isRest = resumes && answer.status === 206 && answer.headers['content-range']?.startsWith(`bytes ${bytes}-`);
      if (!isRest && answer.status !== 200) throw await refusal(answer, `blob ${digest}`);
      if (!isRest) {
        // With no wait: a connection that is cut meanwhile takes its unread bytes with it.
        ftruncateSync(file.fd);
        [digester, bytes] = [new Digester(digest), 0];
      }
      for await (const chunk of answer.body) {
        if (bytes + chunk.length > size)
          throw new RegistryError('final', `${from.host} sent more than the ${size} bytes of ${digest}`);
        await file.appendFile(chunk);
        digester.add(chunk);
        onBytes((bytes += chunk.length));
      }
    } finally {
      answer.discard();
    }
    if (bytes < size)
      throw new RegistryError('transient', `${from.host} sent only ${bytes} of the ${size} bytes of ${digest}`);
  };
  await retrying(tryOnce, signal, () => bytes);
  checkDigest(from, digest, digester.finish());
}

export function checkDigest({ host }: Endpoint, expected: string, actual: string): void {
  if (actual !== expected)
    throw new RegistryError('final', `${host} sent the wrong content for ${expected}: its digest is ${actual}`);
}
