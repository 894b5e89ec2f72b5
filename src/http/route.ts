// The connection for a request: straight to its server, or by way of a proxy.
import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import type { LookupFunction } from 'node:net';
import type { Duplex } from 'node:stream';
import { errorCode, errorMessage } from '../system/index.ts';
import { fencedAddresses } from './fence.ts';
import { hostOf, portOf, proxyFor } from './proxy.ts';

export interface Connect {
  (host: string, port: number, signal: AbortSignal): Promise<Duplex>;
  /** No proxy could reach such an address. */
  readonly isPodAddress?: (host: string) => boolean;
}

export interface TlsFiles {
  readonly ca?: string;
  readonly cert?: string;
  readonly key?: string;
  /** The name that the server's certificate must bear, where it isn't the URL's. */
  readonly serverName?: string;
}

interface Trust {
  readonly insecure?: boolean;
  readonly tls?: TlsFiles;
}

interface Route {
  readonly socket: Duplex;
  /** What the request line asks for. */
  readonly target: string;
  readonly headers: Readonly<Record<string, string>>;
}

/** A TCP connection from this machine. */
export async function connectDirectly(host: string, port: number, signal: AbortSignal): Promise<Duplex> {
  const { createConnection } = await import('node:net');
  const checked = await fencedAddresses(host);
  signal.throwIfAborted();
  const lookup: LookupFunction | undefined = checked && ((_host, _options, answer) => answer(null, checked));
  const socket = createConnection({ host, port, lookup, autoSelectFamily: checked && true });
  try {
    await once(socket, 'connect', { signal });
    return socket;
  } catch (error) {
    socket.destroy();
    // A name with several addresses fails with one error for each, and no message of its own.
    throw signal.aborted ? signal.reason : error instanceof AggregateError ? error.errors[0] : error;
  }
}

export async function openRoute(
  connect: Connect,
  url: URL,
  request: Trust & { readonly direct?: boolean; readonly proxy?: URL },
  signal: AbortSignal,
): Promise<Route> {
  const target = url.pathname + url.search;
  const proxy =
    request.direct || connect.isPodAddress?.(hostOf(url)) ? undefined : (request.proxy ?? (await proxyFor(url)));
  const dial = async (to: URL, trust: Trust) => secure(await connect(hostOf(to), portOf(to), signal), to, trust);
  if (!proxy) return { socket: await dial(url, request), target, headers: {} };

  const login = authorizationIn(proxy);
  const headers: Route['headers'] = login === undefined ? {} : { 'proxy-authorization': login };
  try {
    const socket = await dial(proxy, {});
    if (url.protocol === 'http:') return { socket, target: url.origin + target, headers };
    await tunnel(socket, `${url.hostname}:${portOf(url)}`, headers, signal);
    return { socket: await secure(socket, url, request), target, headers: {} };
  } catch (cause) {
    signal.throwIfAborted();
    throw Object.assign(new Error(`the proxy ${proxy.host}: ${errorMessage(cause)}`, { cause }), {
      code: errorCode(cause),
    });
  }
}

async function tunnel(socket: Duplex, address: string, headers: Route['headers'], signal: AbortSignal): Promise<void> {
  const { request } = await import('node:http');
  const options = { method: 'CONNECT', path: address, headers: { ...headers, host: address }, setHost: false };
  const asking = request({ ...options, createConnection: () => socket }).end();
  asking.on('error', () => socket.destroy());
  try {
    const [{ statusCode = 0 }] = (await once(asking, 'connect', { signal })) as [IncomingMessage];
    if (statusCode < 200 || statusCode > 299) throw new Error(`it answered ${statusCode} when asked for ${address}`);
  } catch (error) {
    socket.destroy();
    throw error;
  }
}

async function secure(socket: Duplex, url: URL, { insecure, tls: files }: Trust): Promise<Duplex> {
  if (url.protocol === 'http:') return socket;
  const [tls, { isIP }] = await Promise.all([import('node:tls'), import('node:net')]);
  const host = files?.serverName ?? hostOf(url);
  try {
    return tls.connect({
      ...files,
      socket,
      host,
      servername: isIP(host) ? undefined : host,
      rejectUnauthorized: !insecure,
    });
  } catch (error) {
    socket.destroy(); // A certificate or key is not valid PEM.
    throw error;
  }
}

export function authorizationIn({ username, password }: URL): string | undefined {
  return username ? basicAuthorization(unescaped(username), unescaped(password)) : undefined;
}

/** As curl does, and unlike `decodeURIComponent`, it takes a `%` that starts no escape for itself. */
function unescaped(text: string): string {
  return text.replace(/(?:%[\da-f]{2})+/gi, (escapes) => Buffer.from(escapes.replaceAll('%', ''), 'hex').toString());
}

export function basicAuthorization(username: string, password: string): string {
  return `Basic ${Buffer.from(`${username}:${password}`).toString('base64')}`;
}
