import { hash } from 'node:crypto';
import type { Origin } from '../dialect/index.ts';
import {
  connectDirectly,
  connectionFaultOf,
  httpRequest,
  isBusyStatus,
  TRUST_HINT,
  type HttpRequest,
} from '../http/index.ts';
import { errorCode, errorMessage } from '../system/index.ts';
import { tryParseJson } from '../text/index.ts';
import { invalidParam, ResolverFault, tooLarge } from './fault.ts';
import { MAX_DEFINITION_BYTES } from './resolver.ts';

/** An API's answer carries more than the definition. */
const MAX_JSON_BYTES = 16 * 2 ** 20;
const USER_INFO = /^([a-z][\w+.-]*:\/\/)[^/]*@/i;
const SENSITIVE_QUERY = /([?&](?=[^=&?]*(?:token|key|secret|sig|pass|credential|auth))[^=&?]*=)[^&]*/gi;

type Headers = HttpRequest['headers'];

export function withoutCredentials(url: string): string {
  return url.replace(USER_INFO, '$1').replace(SENSITIVE_QUERY, '$1***');
}

export function checkWebUrl(url: string, param: string): string {
  if (/^https?:\/\/[^\s/]\S*$/i.test(url) && URL.canParse(url)) return url;
  throw invalidParam(param, 'must be an http:// or https:// URL');
}

/** Users' text as one part of a URL's path. */
export function segment(text: string): string {
  if (text === '.' || text === '..') throw new ResolverFault(`"${text}" can't be a name`, { code: 'invalid-value' });
  return encodeURIComponent(text);
}

export function originOfContent(uri: string, bytes: Buffer | string): Origin {
  return { uri: withoutCredentials(uri), digest: { sha256: hash('sha256', bytes) } };
}

export async function getBytes(
  url: string,
  headers: Headers,
  signal: AbortSignal,
  maxBodyBytes = MAX_DEFINITION_BYTES,
): Promise<Buffer> {
  const { host, pathname } = new URL(url);
  const { status, body } = await httpRequest(connectDirectly, { url, headers, maxBodyBytes }, signal).catch(
    (error: unknown) => {
      signal.throwIfAborted();
      throw error instanceof RangeError ? tooLarge() : connectionFault(host, error);
    },
  );
  if (status === 200) return body;
  const meaning = status === 404 ? ' (not found)' : status === 401 || status === 403 ? ' (access was refused)' : '';
  throw new ResolverFault(`${host} answered ${status}${meaning} for ${pathname}`, {
    unreachable: isBusyStatus(status),
  });
}

export async function getJson(url: string, headers: Headers, signal: AbortSignal): Promise<unknown> {
  const body = await getBytes(url, headers, signal, MAX_JSON_BYTES);
  const json = tryParseJson(body.toString());
  if (json !== undefined) return json;
  const { host, pathname } = new URL(url);
  throw new ResolverFault(`what ${host} answered for ${pathname} is not JSON`);
}

function connectionFault(host: string, error: unknown): ResolverFault {
  if (connectionFaultOf(error) === 'untrusted') {
    return new ResolverFault(`the certificate of ${host} is not trusted (${errorMessage(error)})`, {
      hint: TRUST_HINT,
    });
  }
  const unreachable = /^E(?!RR_)/.test(errorCode(error) ?? '');
  return new ResolverFault(`${host} ${unreachable ? "can't be reached" : 'failed'}: ${errorMessage(error)}`, {
    unreachable,
  });
}
