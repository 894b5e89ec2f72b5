import { randomUUID } from 'node:crypto';
import type { AzureLocation } from '../../pod/index.ts';
import type { StoreSetup } from '../setup.ts';
import type { Answer } from '../transfer/exchange.ts';
import { bodyOf, md5Of, partsOf, type FilePart } from '../transfer/file-parts.ts';
import { inParallel } from '../transfer/in-parallel.ts';
import { ignoreAnswer, tolerating, type Api, type Call } from './api.ts';
import { azureApi } from './azure-api.ts';
import type { Bucket, Page } from './bucket.ts';
import { contentTypeOf } from './content-types.ts';
import { child, children, documentOf } from './xml.ts';

export function openAzure(location: AzureLocation, setup: StoreSetup): Bucket {
  const api = azureApi(location, setup);
  return {
    deletesAnyFolder: true,
    get: (key, read, signal) => api.call({ method: 'GET', key }, read, signal).catch(tolerating('BlobNotFound')),
    async put(key, { path, size }, signal) {
      const headers = { 'x-ms-blob-content-type': contentTypeOf(key) };
      const parts = partsOf(path, size);
      if (parts.length > 1) return putInBlocks(api, { key, headers }, parts, signal);
      return putPart(api, { key, headers: { ...headers, 'x-ms-blob-type': 'BlockBlob' } }, parts[0], signal);
    },
    list(prefix, marker, signal) {
      const query = { restype: 'container', comp: 'list', include: 'metadata', prefix: prefix || undefined, marker };
      return api.call({ method: 'GET', query }, (answer) => pageOf(answer, api.name), signal);
    },
    delete: (key, signal) =>
      api.call({ method: 'DELETE', key }, ignoreAnswer, signal).catch(tolerating('BlobNotFound')),
  };
}

async function putPart(api: Api, call: Omit<Call, 'method'>, part: FilePart, signal: AbortSignal): Promise<void> {
  const headers = { ...call.headers, 'content-md5': await md5Of(part) };
  await api.call({ ...call, method: 'PUT', headers, body: bodyOf(part) }, ignoreAnswer, signal);
}

/** There is no call to abort this. Azure drops blocks that were never committed after a week. */
async function putInBlocks(
  api: Api,
  { key, headers }: Pick<Call, 'key' | 'headers'>,
  parts: readonly FilePart[],
  signal: AbortSignal,
): Promise<void> {
  // A blob's ids must be of one length, and two uploads to it must not share any.
  const blocks = parts.map((part) => ({ part, id: btoa(randomUUID()) }));
  await inParallel(
    blocks,
    ({ part, id }, stop) => putPart(api, { key, query: { comp: 'block', blockid: id } }, part, stop),
    signal,
  );
  const listed = blocks.map(({ id }) => `<Latest>${id}</Latest>`).join('');
  const body = `<?xml version="1.0" encoding="utf-8"?><BlockList>${listed}</BlockList>`;
  const commit = {
    key,
    query: { comp: 'blocklist' },
    headers: { ...headers, 'content-type': 'application/xml' },
    body,
  };
  await api.call({ ...commit, method: 'PUT' }, ignoreAnswer, signal);
}

async function pageOf(answer: Answer, server: string): Promise<Page> {
  const result = await documentOf(answer, 'EnumerationResults', server);
  const entries = children(child(result, 'Blobs'), 'Blob').map((blob) => {
    const name = child(blob, 'Name');
    const key = name?.attributes['Encoded'] === 'true' ? decodeURIComponent(name.text) : (name?.text ?? '');
    return { key, marksFolder: key.endsWith('/') || child(child(blob, 'Metadata'), 'hdi_isfolder')?.text === 'true' };
  });
  return { entries, next: child(result, 'NextMarker')?.text || undefined };
}
