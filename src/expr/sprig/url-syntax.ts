// URLs as Go reads and writes them. The WHATWG `URL` class won't do: it normalises, and refuses relative references.
import { ValueError } from '../errors.ts';
import { excerpt, fromBytes, toBytes } from '../go/strings.ts';
import { checkTextLength } from '../limits.ts';
import { nodeNet } from './node-modules.ts';

/** `host`, `path` and `fragment` are decoded; the others are as they stand in a URL. */
export type UrlParts = Record<'scheme' | 'opaque' | 'userinfo' | 'host' | 'path' | 'query' | 'fragment', string>;

// The bytes that each part must escape.
const UNSAFE = {
  userinfo: /[^\w.~$&+,;=-]/g,
  host: /[^\w.~!$&'()*+,;=:[\]<>"-]/g,
  path: /[^\w.~$&+,/:;=@-]/g,
  fragment: /[^\w.~$&+,/:;=?@!()*-]/g,
};

export function parseUrl(url: string): UrlParts {
  const [reference, fragment = ''] = cut(url, '#');
  if (/[^ -~\x80-\uffff]/.test(reference)) throw invalid('it holds a control character');
  const scheme = /^[a-z][a-z\d+.-]*(?=:)/i.exec(reference)?.[0].toLowerCase() ?? '';
  const [rest, query = ''] = cut(scheme ? reference.slice(scheme.length + 1) : reference, '?');
  const parts = { scheme, opaque: '', userinfo: '', host: '', path: '', query, fragment: decode(fragment) };
  if (scheme && !rest.startsWith('/')) return { ...parts, opaque: rest };
  if (startsLikeScheme(rest)) {
    throw invalid('what comes before the first colon is not a scheme', 'write git@host:path as ssh://git@host/path');
  }
  if (!rest.startsWith('//') || (!scheme && rest.startsWith('///'))) return { ...parts, path: decode(rest) };

  const [authority] = cut(rest.slice(2), '/');
  const at = authority.lastIndexOf('@');
  return {
    ...parts,
    userinfo: normaliseUserinfo(authority.slice(0, Math.max(at, 0))),
    host: parseHost(authority.slice(at + 1), scheme),
    path: decode(rest.slice(2 + authority.length)),
  };
}

export function formatUrl({ scheme, opaque, userinfo, host, path, query, fragment }: UrlParts): string {
  const user = userinfo && `${normaliseUserinfo(userinfo)}@`;
  const authority = host || user || (scheme && path) ? `//${user}${encode(host, UNSAFE.host)}` : '';
  const encodedPath = path === '*' ? path : encode(path, UNSAFE.path);
  const slash = host && /^[^/]/.test(path) ? '/' : '';
  const dot = !authority && startsLikeScheme(path) ? './' : '';
  return [
    scheme && `${scheme}:`,
    opaque || authority + slash + dot + encodedPath,
    query && `?${query}`,
    fragment && `#${encode(fragment, UNSAFE.fragment)}`,
  ].join('');
}

/** The host without its port, or the brackets of an IPv6 address. */
export const hostnameOf = (host: string): string => host.replace(/:\d*$/, '').replace(/^\[(.*)\]$/s, '$1');

function parseHost(host: string, scheme: string): string {
  if (host.includes('[')) {
    const [, address = ''] = /^\[([\da-f:.]+)(?:%25[\w.~%-]+)?\](?::\d*)?$/i.exec(host) ?? [];
    if (!nodeNet().isIPv6(address)) throw invalid(`${excerpt(host)} is not an IPv6 address in brackets`);
    return decode(host);
  }
  // Other schemes may list several hosts, as in mongodb://a:27017,b:27017.
  const colon = /^https?$/.test(scheme) ? host.indexOf(':') : host.lastIndexOf(':');
  const port = colon < 0 ? '' : host.slice(colon + 1);
  if (/\D/.test(port)) throw invalid('its port is not a number');
  const ascii = host.replace(/%25|%[89a-f][\da-f]|[\x80-\uffff]/gi, '');
  if (ascii.search(UNSAFE.host) >= 0) throw invalid(`${excerpt(host)} is not a host name`);
  return decode(host);
}

function normaliseUserinfo(userinfo: string): string {
  if (/[^\w.~:!$&'()*+,;=%@-]/.test(userinfo)) throw invalid('its user name or password must be percent-encoded');
  return cut(userinfo, ':')
    .map((part = '') => encode(decode(part), UNSAFE.userinfo))
    .join(':');
}

function decode(text: string): string {
  if (/%(?![\da-f]{2})/i.test(text)) throw invalid('a % is not followed by two hex digits', 'write % itself as %25');
  const decoded = toBytes(text)
    .toString('latin1')
    .replace(/%../g, (escape) => String.fromCharCode(parseInt(escape.slice(1), 16)));
  return fromBytes(Buffer.from(decoded, 'latin1'));
}

function encode(text: string, unsafe: RegExp): string {
  const bytes = toBytes(text).toString('latin1');
  checkTextLength(3 * bytes.length);
  return bytes.replace(unsafe, (byte) => `%${byte.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`);
}

function cut(text: string, separator: string): [before: string, after?: string] {
  const index = text.indexOf(separator);
  return index < 0 ? [text] : [text.slice(0, index), text.slice(index + 1)];
}

const startsLikeScheme = (path: string) => /^[^/:]*:/.test(path);

// The URL itself is left out of messages, since it may hold a password.
const invalid = (reason: string, hint?: string) => new ValueError(`not a valid URL: ${reason}`, hint);
