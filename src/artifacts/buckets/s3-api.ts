import { hash } from 'node:crypto';
import { AwsV4Signer } from 'aws4fetch';
import { headerList, type Connect } from '../../http/index.ts';
import type { S3Location } from '../../pod/index.ts';
import { secretToken, type StoreSetup } from '../setup.ts';
import { factsOf, TransferError } from '../transfer/failures.ts';
import { urlOf } from './addresses.ts';
import { apiOf, type Api, type Call } from './api.ts';

interface Keys {
  readonly accessKeyId: string;
  readonly secretAccessKey: string;
}

export interface S3Server extends Pick<S3Location, 'bucket' | 'region' | 'addressingStyle'> {
  readonly endpoint: URL;
  readonly keys: Keys | undefined;
  readonly sessionToken?: string;
  readonly ca?: string;
}

const AMAZON_HOST = /^s3(?:[.-]([a-z]{2}(?:-[a-z]+)+-\d+))?\.amazonaws\.com$/;
const REGION_IN_HOST = /[.-]([a-z]{2}(?:-[a-z]+)+-\d+)\.(?:vpce\.)?amazonaws\.com(?:\.cn)?$/;
const VIRTUAL_HOSTING = /(?:^s3[\w.-]*\.amazonaws\.com(?:\.cn)?|^storage\.googleapis\.com|\.aliyuncs\.com)$/;
const REGION = /^[\w-]+$/;

export function keysOf(location: Pick<S3Location, 'accessKey' | 'secretKey'>, setup: StoreSetup): Keys | undefined {
  const accessKeyId = secretToken(setup, location.accessKey);
  const secretAccessKey = secretToken(setup, location.secretKey);
  if (accessKeyId && secretAccessKey) return { accessKeyId, secretAccessKey };
  if (accessKeyId || secretAccessKey) throw new Error('the access key and the secret key must both be given');
  return undefined;
}

export function regionOf({ region, endpoint }: S3Server): string {
  return region ?? REGION_IN_HOST.exec(endpoint.hostname)?.[1] ?? 'us-east-1';
}

/** Signs with Signature Version 4. A bucket whose region was not given is followed to where the server says it is. */
export function s3Api(server: S3Server, connect: Connect): Api {
  if (server.endpoint.pathname !== '/') throw new Error('the endpoint must have no path; name the bucket in "bucket"');
  let region = regionOf(server);
  if (!REGION.test(region)) throw new Error(`"${region}" is not a region's name`);
  const cache = new Map<string, ArrayBuffer>();
  const api = apiOf({
    name: `bucket "${server.bucket}" at ${server.endpoint.host}`,
    connect,
    loginHint: server.keys
      ? 'check the keys in accessKeySecret and secretKeySecret, and what they may do'
      : "give accessKeySecret and secretKeySecret, since this machine's own credentials are never used",
    async address({ method, key, query, headers = {}, body }: Call) {
      const url = urlOf(bucketUrl(server, region), key, query);
      const { keys, sessionToken, ca } = server;
      const tls = ca === undefined ? undefined : { ca };
      if (!keys) return { url, tls, headers: headerList(headers) };
      // A file's part is vouched for by its signed Content-MD5, which spares hashing it twice.
      const payload = typeof body === 'object' ? 'UNSIGNED-PAYLOAD' : hash('sha256', body ?? '');
      const request = { method, url, headers: { ...headers, 'x-amz-content-sha256': payload } };
      const signed = await new AwsV4Signer({ ...request, ...keys, sessionToken, service: 's3', region, cache }).sign();
      return { url, tls, headers: headerList(Object.fromEntries(signed.headers)) };
    },
  });
  return {
    name: api.name,
    async call(call, read, signal) {
      const tried = region;
      try {
        return await api.call(call, read, signal);
      } catch (error) {
        const { status = 0, region: named = '' } = factsOf(error);
        if (![301, 307, 400].includes(status) || named === tried || !REGION.test(named)) throw error;
        if (server.region) throw new TransferError(`${api.name} is in region "${named}", not "${tried}"`);
        region = named;
        return api.call(call, read, signal);
      }
    },
  };
}

function bucketUrl({ endpoint, bucket, addressingStyle }: S3Server, region: string): string {
  const { protocol, hostname } = endpoint;
  const host = AMAZON_HOST.test(endpoint.host) ? `s3.${region}.amazonaws.com` : endpoint.host;
  // A wildcard certificate covers no name with a dot in it.
  const fitsHost = (protocol === 'https:' ? /^[a-z\d-]+$/ : /^[a-z\d.-]+$/).test(bucket);
  const inHost = addressingStyle ? addressingStyle === 'virtual-hosted' : fitsHost && VIRTUAL_HOSTING.test(hostname);
  const url = inHost ? `${protocol}//${bucket}.${host}` : `${protocol}//${host}/${bucket}`;
  if (!URL.canParse(url)) throw new Error("virtual-hosted addressing needs an endpoint's name, not its number");
  return url;
}
