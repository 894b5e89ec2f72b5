import { createHmac } from 'node:crypto';
import { headerList } from '../../http/index.ts';
import type { AzureLocation } from '../../pod/index.ts';
import { secretToken, type StoreSetup } from '../setup.ts';
import { isLocalOrNumeric, parseEndpoint, urlOf } from './addresses.ts';
import { apiOf, type Api, type Call } from './api.ts';

const VERSION = '2021-12-02';

/** The standard headers that a Shared Key signature covers, in its order. */
const SIGNED_HEADERS = [
  'content-encoding',
  'content-language',
  'content-length',
  'content-md5',
  'content-type',
  'date',
  'if-modified-since',
  'if-match',
  'if-none-match',
  'if-unmodified-since',
  'range',
];

export function azureApi(location: AzureLocation, setup: StoreSetup): Api {
  const endpoint = parseEndpoint(location.endpoint, 'https');
  const base = `${endpoint.href.replace(/\/$/, '')}/${location.bucket}`;
  const secret = secretToken(setup, location.accountKey);
  if (!secret) throw new Error("Azure needs accountKeySecret, with the account's key or a shared access signature");
  const accessSignature = /(?:^|[?&])sig=/.test(secret) ? secret.replace(/^\?/, '') : undefined;
  return apiOf({
    name: `container "${location.bucket}" at ${endpoint.host}`,
    connect: setup.connect,
    loginHint: 'check the key or signature in accountKeySecret',
    async address(call) {
      const url = urlOf(base, call.key, call.query);
      const headers = { ...call.headers, 'x-ms-date': new Date().toUTCString(), 'x-ms-version': VERSION };
      if (accessSignature)
        return { url: `${url}${call.query ? '&' : '?'}${accessSignature}`, headers: headerList(headers) };
      const account = accountOf(endpoint);
      const text = textToSign({ ...call, headers }, `/${account}${new URL(url).pathname}`);
      const signature = createHmac('sha256', Buffer.from(secret, 'base64')).update(text).digest('base64');
      return { url, headers: headerList({ ...headers, authorization: `SharedKey ${account}:${signature}` }) };
    },
  });
}

/** An emulator has the account's name in the path, and Azure in the host. */
function accountOf(endpoint: URL): string {
  const account = isLocalOrNumeric(endpoint) ? endpoint.pathname.split('/')[1] : endpoint.hostname.split('.')[0];
  if (!account) throw new Error(`the endpoint must name the storage account, as in ${endpoint.origin}/ACCOUNT`);
  return account;
}

function textToSign({ method, query = {}, headers = {}, body = '' }: Call, path: string): string {
  const bytes = typeof body === 'string' ? Buffer.byteLength(body) : body.bytes;
  const standard: Call['headers'] = { ...headers, 'content-length': bytes === 0 ? '' : String(bytes) };
  const sorted = (pairs: { name: string; value: string }[]) =>
    pairs.sort((a, b) => (a.name < b.name ? -1 : 1)).map(({ name, value }) => `${name}:${value}`);
  return [
    method,
    ...SIGNED_HEADERS.map((name) => standard[name] ?? ''),
    ...sorted(headerList(headers).filter(({ name }) => name.startsWith('x-ms-'))),
    path,
    ...sorted(headerList(query)),
  ].join('\n');
}
