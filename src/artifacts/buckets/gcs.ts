import { sign } from 'node:crypto';
import { headerList } from '../../http/index.ts';
import type { GcsLocation } from '../../pod/index.ts';
import { secretText, type StoreSetup } from '../setup.ts';
import { fieldsOf, requestToken, type Token } from '../transfer/tokens.ts';
import { parseEndpoint, urlOf } from './addresses.ts';
import { apiOf } from './api.ts';
import type { Bucket } from './bucket.ts';
import { s3Objects } from './s3-protocol.ts';

const SCOPE = 'https://www.googleapis.com/auth/devstorage.read_write';
const ASSERTION_LIFE_SECONDS = 3600;
const RENEW_BEFORE_MS = 60_000;

/** Google Cloud Storage, through its XML API, which is S3's with a bearer token in place of the signature. */
export function openGcs({ bucket, serviceAccountKey }: GcsLocation, setup: StoreSetup): Bucket {
  // Google's own clients honour this variable.
  const emulator = process.env['STORAGE_EMULATOR_HOST'];
  const { origin, host } = parseEndpoint(emulator || 'storage.googleapis.com', emulator ? 'http' : 'https');
  const account = secretText(setup, serviceAccountKey);
  let token: Token | undefined;
  const api = apiOf({
    name: `bucket "${bucket}" at ${host}`,
    connect: setup.connect,
    loginHint: account
      ? 'check what the account in serviceAccountKeySecret may do'
      : "give serviceAccountKeySecret, since this machine's own credentials are never used",
    async address({ key, query, headers }, signal) {
      if (account && Date.now() > (token?.expiresAt ?? 0) - RENEW_BEFORE_MS)
        token = await requestToken(setup.connect, grantFor(fieldsOf(account)), signal);
      const url = urlOf(`${origin}/${bucket}`, key, query);
      return { url, headers: headerList({ ...headers, authorization: token?.authorization }) };
    },
  });
  return s3Objects(api);
}

/** RFC 7523. Other types of key file name a program or a metadata address to ask, and are refused. */
function grantFor(account: ReadonlyMap<string, string>): { url: string; form: URLSearchParams } {
  const [email, privateKey] = [account.get('client_email'), account.get('private_key')];
  if (account.get('type') !== 'service_account' || !email || !privateKey)
    throw new Error('serviceAccountKeySecret must hold a JSON key of type "service_account"');
  const url = account.get('token_uri') || 'https://oauth2.googleapis.com/token';
  const now = Math.floor(Date.now() / 1000);
  const header = { alg: 'RS256', typ: 'JWT', kid: account.get('private_key_id') };
  const claims = { iss: email, scope: SCOPE, aud: url, iat: now, exp: now + ASSERTION_LIFE_SECONDS };
  const signed = [header, claims].map((part) => Buffer.from(JSON.stringify(part)).toString('base64url')).join('.');
  const assertion = `${signed}.${signature(signed, privateKey)}`;
  return { url, form: new URLSearchParams({ grant_type: 'urn:ietf:params:oauth:grant-type:jwt-bearer', assertion }) };
}

function signature(text: string, privateKey: string): string {
  try {
    return sign('sha256', Buffer.from(text), privateKey).toString('base64url');
  } catch {
    throw new Error('the "private_key" in serviceAccountKeySecret is not a key in PEM');
  }
}
