import type { ClientRequest, IncomingMessage } from 'node:http';
import type { Readable } from 'node:stream';
import { onAbort, withTimeLimit } from '../system/index.ts';
import { authorizationIn, openRoute, type Connect, type TlsFiles } from './route.ts';

export interface HttpRequest {
  readonly url: string;
  readonly method?: string;
  readonly headers?: readonly { readonly name: string; readonly value: string }[];
  readonly body?: string | Buffer | StreamedBody;
  /** Accept any certificate. */
  readonly insecure?: boolean;
  /** In PEM: whom to trust in place of the usual authorities, and a client certificate. Not for a proxy. */
  readonly tls?: TlsFiles;
  /** Pass over the proxy that the environment names. */
  readonly direct?: boolean;
  /** True unless set. */
  readonly followRedirects?: boolean;
}

export interface StreamedBody {
  readonly bytes: number;
  /** A redirect or another try may need the stream a second time. */
  readonly open: () => Readable;
}

export interface HttpResponse {
  readonly status: number;
  /** Names are in lower case. */
  readonly headers: ReadonlyMap<string, readonly string[]>;
  readonly body: Buffer;
}

const MAX_REDIRECTS = 10;
const MAX_BODY_BYTES = 64 * 1024 * 1024;
/** A server that refuses a body which is under way cuts the connection, and its answer is lost. So it is asked first. */
const ASK_ABOVE_BYTES = 256 * 1024;
const ASK_PATIENCE_MS = 1000;
const REDIRECTS = new Set([301, 302, 303, 307, 308]);
/** Besides the standard ones, servers take logins in headers such as PRIVATE-TOKEN and X-JFrog-Art-Api. */
const KEPT_FROM_OTHER_HOSTS = /^host$|auth|cookie|token|secret|passw|credential|signature|(?:key|api)$/i;

/** One exchange over a connection from `connect`. Rejects, saying why, if there is no whole answer in time or it is too large. */
export function httpRequest(
  connect: Connect,
  request: HttpRequest & { readonly timeoutMs?: number; readonly maxBodyBytes?: number },
  signal: AbortSignal,
): Promise<HttpResponse> {
  const { timeoutMs = Infinity, maxBodyBytes = MAX_BODY_BYTES } = request;
  return withTimeLimit(timeoutMs, signal, async (limited) => {
    try {
      const response = await openHttp(connect, request, limited);
      const headers = Object.entries(response.headersDistinct).map(([name, values = []]) => [name, values] as const);
      return {
        status: response.statusCode ?? 0,
        headers: new Map(headers),
        body: await readBody(response, maxBodyBytes),
      };
    } catch (error) {
      limited.throwIfAborted();
      throw error;
    }
  });
}

export function isStreamed(body: HttpRequest['body']): body is StreamedBody {
  return typeof body === 'object' && 'open' in body;
}

/** Leaves out those that have no value. */
export function headerList(headers: Readonly<Record<string, string | undefined>>): { name: string; value: string }[] {
  return Object.entries(headers).flatMap(([name, value]) => (value === undefined ? [] : [{ name, value }]));
}

export async function readBody(body: AsyncIterable<Buffer>, maxBytes: number): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of body) {
    bytes += chunk.length;
    if (bytes > maxBytes) throw new RangeError(`the response is larger than the limit of ${maxBytes} bytes`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** As `httpRequest`, but gives the body as a stream, which the caller must read or destroy. Its `url` is who answered. */
export async function openHttp(connect: Connect, first: HttpRequest, signal: AbortSignal): Promise<IncomingMessage> {
  let request = first;
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    const response = await send(connect, request, signal);
    response.url = request.url;
    const { statusCode = 0, headers } = response;
    if (request.followRedirects === false || !REDIRECTS.has(statusCode) || !headers.location) return response;
    response.destroy();
    request = redirected(request, statusCode, new URL(headers.location, request.url));
  }
  throw new Error(`more than ${MAX_REDIRECTS} redirects`);
}

function redirected(request: HttpRequest, status: number, to: URL): HttpRequest {
  const staysPut = to.origin === new URL(request.url).origin;
  const headers = request.headers?.filter(({ name }) => staysPut || !KEPT_FROM_OTHER_HOSTS.test(name));
  const moved = { ...request, url: to.href, headers };
  return status >= 307 || request.method === 'HEAD' ? moved : { ...moved, method: 'GET', body: undefined };
}

async function send(connect: Connect, request: HttpRequest, signal: AbortSignal): Promise<IncomingMessage> {
  const { body } = request;
  const asksFirst = isStreamed(body) && body.bytes > ASK_ABOVE_BYTES;
  const response = await sendOnce(connect, request, asksFirst, signal);
  if (!asksFirst || response.statusCode !== 417) return response;
  response.destroy();
  return sendOnce(connect, request, false, signal);
}

async function sendOnce(
  connect: Connect,
  request: HttpRequest,
  asksFirst: boolean,
  signal: AbortSignal,
): Promise<IncomingMessage> {
  const { method = 'GET', body } = request;
  const url = URL.canParse(request.url) ? new URL(request.url) : undefined;
  if (url?.protocol !== 'http:' && url?.protocol !== 'https:') throw new Error('the URL must be http:// or https://');
  const http = await import('node:http');
  const { socket, target, headers } = await openRoute(connect, url, request, signal);
  return new Promise<IncomingMessage>((resolve, reject) => {
    const outgoing = http.request({
      method,
      path: target,
      headers: { ...headersOf(request, url), ...headers, ...(asksFirst && { expect: '100-continue' }) },
      setHost: false,
      createConnection: () => socket,
    });
    outgoing.on('response', resolve).on('error', reject);
    outgoing.on(
      'close',
      onAbort(signal, () => outgoing.destroy(new Error('the request was stopped'))),
    );
    if (!isStreamed(body)) return void outgoing.end(body);
    const start = (): void => {
      const source = body.open().on('error', (error) => outgoing.destroy(error));
      source.pipe(outgoing).on('close', () => source.destroy());
    };
    if (asksFirst) whenInvited(outgoing, start);
    else start();
  }).catch((error: unknown) => {
    socket.destroy();
    throw error;
  });
}

/** Not every server answers `Expect`, so silence invites the body too. A final answer doesn't. */
function whenInvited(outgoing: ClientRequest, start: () => void): void {
  const stopWaiting = (): void => {
    clearTimeout(timer);
    outgoing.off('continue', invited);
  };
  const invited = (): void => {
    stopWaiting();
    start();
  };
  const timer = setTimeout(invited, ASK_PATIENCE_MS);
  outgoing.on('continue', invited).on('response', stopWaiting).on('close', stopWaiting);
}

function headersOf({ headers = [], body }: HttpRequest, url: URL): Record<string, string | string[]> {
  const all = new Map<string, string | string[]>([
    ['host', url.host],
    ['user-agent', 'windlass'],
  ]);
  const login = authorizationIn(url);
  if (login !== undefined) all.set('authorization', login);
  for (const name of new Set(headers.map((header) => header.name.toLowerCase()))) {
    const values = headers.filter((header) => header.name.toLowerCase() === name).map(({ value }) => value);
    all.set(name, values.length === 1 ? values.join() : values);
  }
  if (body !== undefined) {
    all.set('content-length', String(isStreamed(body) ? body.bytes : Buffer.byteLength(body)));
  }
  return Object.fromEntries(all);
}
