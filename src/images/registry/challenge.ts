// Answering a registry's WWW-Authenticate header, for one login or for none.
import { basicAuthorization, isBusyStatus, retryAfterMsOf, type HttpRequest } from '../../http/index.ts';
import { type RegistryLogin } from '../../pod/index.ts';
import { asFields, asFilled, tryParseJson } from '../../text/index.ts';
import { RegistryError } from './errors.ts';
import { ask, readAll } from './transport.ts';

export interface Challenge {
  readonly scheme: 'basic' | 'bearer';
  readonly parameters: ReadonlyMap<string, string>;
}

const MAX_TOKEN_BYTES = 1024 * 1024;
const PART = /([\w-]+)(?:\s*=\s*(?:"((?:[^"\\]|\\.)*)"|([^\s,]*)))?/g;

/** Of several challenges, the one for a token is preferred. */
export function parseChallenge(header: string): Challenge | undefined {
  const schemes = new Map<string, Map<string, string>>();
  let current = new Map<string, string>();
  for (const [, name = '', quoted, bare] of header.matchAll(PART)) {
    const value = quoted?.replace(/\\(.)/g, '$1') ?? bare;
    if (value === undefined) schemes.set(name.toLowerCase(), (current = new Map<string, string>()));
    else current.set(name.toLowerCase(), value);
  }
  const scheme = (['bearer', 'basic'] as const).find((name) => schemes.has(name));
  return scheme && { scheme, parameters: schemes.get(scheme) ?? current };
}

interface Asker {
  readonly repository: string;
  /** Whether a login may go to this address without TLS. */
  allowsPlainHttp(url: URL): boolean;
}

/** The value of an Authorization header, or nothing if this login is of no use. */
export async function authorizationFor(
  { scheme, parameters }: Challenge,
  login: RegistryLogin | undefined,
  asker: Asker,
  signal: AbortSignal,
): Promise<string | undefined> {
  if (scheme === 'basic') return login && basicAuthorization(login.username, login.password);
  if (login?.registryToken) return `Bearer ${login.registryToken}`;
  const written = parameters.get('realm') ?? '';
  if (!/^https?:/i.test(written) || !URL.canParse(written)) {
    throw new RegistryError('final', 'the registry asks for a token, and names no server that gives one');
  }
  const realm = new URL(written);
  if (login && realm.protocol === 'http:' && !asker.allowsPlainHttp(realm)) {
    const wayOut = `if that is as meant, pass --plain-http ${realm.host}`;
    throw new RegistryError('final', `the registry wants the login sent to ${realm.host} without TLS; ${wayOut}`);
  }
  const scopes = new Set([`repository:${asker.repository}:pull`, ...(parameters.get('scope')?.match(/\S+/g) ?? [])]);
  const answer = await ask(tokenRequest(realm, parameters.get('service'), [...scopes], login), signal);
  const { status } = answer;
  if (status !== 200) {
    answer.discard(); // It may quote the login.
    if ([400, 401, 403, 404].includes(status)) return undefined;
    throw new RegistryError(
      isBusyStatus(status) ? 'transient' : 'final',
      `the token server ${realm.host} answered ${status}`,
      retryAfterMsOf(answer.headers),
    );
  }
  const token = tokenIn(await readAll(answer, 'the token', MAX_TOKEN_BYTES));
  if (token === undefined) throw new RegistryError('final', `the token server ${realm.host} gave no token`);
  return `Bearer ${token}`;
}

function tokenRequest(
  realm: URL,
  service: string | undefined,
  scopes: readonly string[],
  login: RegistryLogin | undefined,
): HttpRequest {
  if (login?.identityToken) {
    const form = { grant_type: 'refresh_token', refresh_token: login.identityToken, client_id: 'windlass' };
    return {
      url: realm.href,
      method: 'POST',
      headers: [{ name: 'content-type', value: 'application/x-www-form-urlencoded' }],
      body: new URLSearchParams({ ...form, service: service ?? '', scope: scopes.join(' ') }).toString(),
      followRedirects: false, // The body would follow too.
    };
  }
  const url = new URL(realm);
  if (service !== undefined) url.searchParams.set('service', service);
  for (const scope of scopes) url.searchParams.append('scope', scope);
  const headers = login && [{ name: 'authorization', value: basicAuthorization(login.username, login.password) }];
  return { url: url.href, headers };
}

function tokenIn(body: Buffer): string | undefined {
  const fields = asFields(tryParseJson(body.toString()));
  return asFilled(fields.token) ?? asFilled(fields.access_token);
}
