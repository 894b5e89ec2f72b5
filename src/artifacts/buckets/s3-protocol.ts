// The objects of a bucket, in the protocol that S3, OSS and GCS's XML API share.
import { errorMessage } from '../../system/index.ts';
import type { Answer } from '../transfer/exchange.ts';
import { TransferError } from '../transfer/failures.ts';
import { bodyOf, md5Of, partsOf, type FilePart } from '../transfer/file-parts.ts';
import { inParallel } from '../transfer/in-parallel.ts';
import { ignoreAnswer, tolerating, type Api, type Call } from './api.ts';
import type { Bucket, Page } from './bucket.ts';
import { contentTypeOf } from './content-types.ts';
import { child, children, documentOf, escaped } from './xml.ts';

type Headers = NonNullable<Call['headers']>;

export interface Encryption {
  /** For the request that starts an object. */
  readonly creating: Headers;
  /** For every request that moves the object's bytes. */
  accessing(key: string): Promise<Headers>;
}

export const NO_ENCRYPTION: Encryption = { creating: {}, accessing: () => Promise.resolve({}) };
const ABORT_LIMIT_MS = 10_000;

export function s3Objects(api: Api, encryption = NO_ENCRYPTION): Bucket {
  return {
    deletesAnyFolder: false,
    async get(key, read, signal) {
      const headers = await encryption.accessing(key);
      return api.call({ method: 'GET', key, headers }, read, signal).catch(tolerating('NoSuchKey'));
    },
    async put(key, { path, size }, signal) {
      const accessing = await encryption.accessing(key);
      const creating = { ...accessing, ...encryption.creating, 'content-type': contentTypeOf(key) };
      const parts = partsOf(path, size);
      if (parts.length === 1) await putPart(api, { key, headers: creating }, parts[0], signal);
      else await putInParts(api, { key, creating, accessing }, parts, signal);
    },
    list(prefix, page, signal) {
      // XML can't carry every character that a key can.
      const query = { 'list-type': '2', 'encoding-type': 'url', prefix, 'continuation-token': page };
      return api.call({ method: 'GET', query }, (answer) => pageOf(answer, api.name), signal);
    },
    delete: (key, signal) => api.call({ method: 'DELETE', key }, ignoreAnswer, signal).catch(tolerating('NoSuchKey')),
  };
}

/** Gives the part's ETag. */
async function putPart(api: Api, call: Omit<Call, 'method'>, part: FilePart, signal: AbortSignal): Promise<string> {
  const headers = { ...call.headers, 'content-md5': await md5Of(part) };
  const put = { ...call, method: 'PUT', headers, body: bodyOf(part) } as const;
  return api.call(put, ({ response }) => response.headers.etag ?? '', signal);
}

async function putInParts(
  api: Api,
  { key, creating, accessing }: { readonly key: string; readonly creating: Headers; readonly accessing: Headers },
  parts: readonly FilePart[],
  signal: AbortSignal,
): Promise<void> {
  const post = (call: Omit<Call, 'method'>, result: string) =>
    api.call({ ...call, method: 'POST', key }, (answer) => documentOf(answer, result, api.name), signal);
  const begun = await post({ query: { uploads: '' }, headers: creating }, 'InitiateMultipartUploadResult');
  const uploadId = child(begun, 'UploadId')?.text;
  if (!uploadId) throw new TransferError(`${api.name} did not start a multipart upload`);
  try {
    const listed: string[] = [];
    const send = async ([index, part]: [number, FilePart], stop: AbortSignal) => {
      const query = { partNumber: String(index + 1), uploadId };
      const tag = await putPart(api, { key, query, headers: accessing }, part, stop);
      listed[index] = `<Part><PartNumber>${query.partNumber}</PartNumber><ETag>${escaped(tag)}</ETag></Part>`;
    };
    await inParallel(parts.entries(), send, signal);
    const body = `<CompleteMultipartUpload>${listed.join('')}</CompleteMultipartUpload>`;
    const headers = { ...accessing, 'content-type': 'application/xml' };
    await post({ query: { uploadId }, headers, body }, 'CompleteMultipartUploadResult');
  } catch (error) {
    // Parts that are left behind are paid for, and no listing shows them. This goes on even if the run was stopped.
    await api
      .call({ method: 'DELETE', key, query: { uploadId } }, ignoreAnswer, AbortSignal.timeout(ABORT_LIMIT_MS))
      .catch(tolerating('NoSuchUpload'))
      .catch(() => {
        throw new TransferError(`${errorMessage(error)}; the parts sent so far could not be deleted`);
      });
    throw error;
  }
}

async function pageOf(answer: Answer, server: string): Promise<Page> {
  const result = await documentOf(answer, 'ListBucketResult', server);
  const isEncoded = child(result, 'EncodingType')?.text === 'url';
  const entries = children(result, 'Contents').map((object) => {
    const written = child(object, 'Key')?.text ?? '';
    const key = isEncoded ? decodeURIComponent(written.replaceAll('+', ' ')) : written;
    return { key, marksFolder: key.endsWith('/') };
  });
  if (child(result, 'IsTruncated')?.text !== 'true') return { entries, next: undefined };
  const next = child(result, 'NextContinuationToken')?.text;
  if (!next) throw new TransferError(`${server} can't list past its first page; it must support ListObjectsV2`);
  return { entries, next };
}
