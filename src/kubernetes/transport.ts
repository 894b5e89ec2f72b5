// One request to the API server, over connections that are kept open, tried again while that can help.
import { Agent, request as httpRequest, type IncomingMessage } from 'node:http';
import type { Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import {
  connectDirectly,
  connectionFaultOf,
  isBusyStatus,
  openRoute,
  readBody,
  retryAfterMsOf,
} from '../http/index.ts';
import { backoffMs, errorMessage, MachineError, onAbort, pause } from '../system/index.ts';
import type { ClusterConfig, Credentials, Login } from './config.ts';
import { ApiError, apiErrorOf, UnreachableError } from './errors.ts';

export interface ApiRequest {
  readonly method?: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';
  readonly path: string;
  readonly query?: Readonly<Record<string, string | number | boolean | undefined>>;
  /** Sent as JSON. */
  readonly body?: unknown;
  readonly contentType?: string;
  readonly accept?: string;
  readonly headers?: Readonly<Record<string, string>>;
  /** Doing it twice would have a second effect, so it is sent again only if it surely had none. */
  readonly once?: boolean;
  /** How long to go on trying when the server is busy or away. */
  readonly patienceMs?: number;
  /** The longest silence in an answer before its connection counts as lost. 0 allows any. */
  readonly silenceMs?: number;
  readonly signal?: AbortSignal;
}

export interface Requester {
  /** Any request, and its answer read as JSON. */
  request<T = unknown>(request: ApiRequest): Promise<T>;
  /** Any request, and its answer as a stream that the caller must read or destroy. */
  stream(request: ApiRequest): Promise<IncomingMessage>;
  /** A request whose headers ask for another protocol, and the bare connection once the server has agreed. */
  upgrade(request: ApiRequest): Promise<Duplex>;
}

interface Transport {
  /** Sends until `read` has taken an answer of success. Throws an `ApiError`, a `MachineError` or the signal's reason. */
  send<T>(login: Login, request: ApiRequest, read: (response: IncomingMessage) => Promise<T> | T): Promise<T>;
  close(): void;
}

const MAX_BODY_BYTES = 256 * 1024 * 1024;
/** The API server gives up on a request after a minute. */
const SILENCE_MS = 70_000;
const CONNECT_MS = 15_000;
/** Below the idle limits of the API server and of the usual load balancers. */
const IDLE_MS = 25_000;
const NEVER = new AbortController().signal;

export const readText = async (response: IncomingMessage) => (await readBody(response, MAX_BODY_BYTES)).toString();

export function openTransport(config: ClusterConfig, usualPatienceMs: number): Transport {
  const server = new URL(config.server);
  const agents = new Map<string | undefined, Agent>();

  const exchange = (credentials: Credentials, request: ApiRequest, signal: AbortSignal) =>
    new Promise<IncomingMessage>((resolve, reject) => {
      const agent = agents.get(credentials.cert) ?? agentFor(config, credentials);
      agents.set(credentials.cert, agent);
      const body = request.body === undefined ? undefined : Buffer.from(JSON.stringify(request.body));
      const outgoing = httpRequest({
        agent,
        method: request.method ?? 'GET',
        path: server.pathname.replace(/\/$/, '') + request.path + queryOf(request),
        setHost: false,
        headers: {
          host: server.host,
          'user-agent': 'windlass',
          accept: request.accept ?? 'application/json, */*',
          ...(body && { 'content-type': request.contentType ?? 'application/json', 'content-length': body.length }),
          ...request.headers,
          ...credentials.headers,
        },
      });
      const silence = () => outgoing.destroy(Object.assign(new Error('it fell silent'), { code: 'ECONNABORTED' }));
      outgoing.setTimeout(request.silenceMs ?? SILENCE_MS, silence);
      const stopListening = onAbort(signal, () => {
        reject(signal.reason);
        outgoing.destroy();
      });
      outgoing.on('upgrade', (response, socket, head) => {
        socket.setTimeout(0).unshift(head);
        resolve(response);
      });
      outgoing.on('response', resolve).on('error', reject).on('close', stopListening).end(body);
    });

  const send: Transport['send'] = async (login, request, read) => {
    const { signal = NEVER, patienceMs = usualPatienceMs } = request;
    const giveUpAt = Date.now() + patienceMs;
    let credentials = await login();
    for (let failures = 0, isRenewed = false; ; failures++) {
      signal.throwIfAborted();
      try {
        const response = await exchange(credentials, request, signal);
        const { statusCode = 0, headers } = response;
        if (statusCode < 300) return await read(response);
        throw apiErrorOf(statusCode, await readText(response), retryAfterMsOf(headers));
      } catch (error) {
        signal.throwIfAborted();
        if (error instanceof ApiError && error.status === 401 && !isRenewed) {
          [credentials, isRenewed] = [await login(credentials), true];
          continue;
        }
        const waitMs = Math.max(error instanceof ApiError ? error.retryAfterMs : 0, backoffMs(failures, 100, 3000));
        if (!canRepeat(request, error) || Date.now() + waitMs > giveUpAt) throw explained(error, server);
        await pause(waitMs, signal);
      }
    }
  };
  return { send, close: () => agents.forEach((agent) => agent.destroy()) };
}

function agentFor(config: ClusterConfig, { cert, key }: Credentials): Agent {
  const { ca, serverName, insecure, proxy } = config;
  const way = {
    insecure,
    tls: { ca, cert, key, serverName },
    direct: proxy === 'none' || config.server.startsWith('http:'),
    proxy: proxy && proxy !== 'none' ? new URL(proxy) : undefined,
  };
  const agent = new Agent({ keepAlive: true, maxFreeSockets: 16, timeout: IDLE_MS });
  const dial = async (host: string, port: number, signal: AbortSignal) => {
    const socket = (await connectDirectly(host, port, signal)) as Socket;
    return socket.setNoDelay().setKeepAlive(true, 15_000);
  };
  return Object.assign(agent, {
    createConnection(_options: unknown, done: (error: unknown, socket?: unknown) => void) {
      const limit = AbortSignal.timeout(CONNECT_MS);
      const late = Object.assign(new Error(`no connection within ${CONNECT_MS / 1000}s`), { code: 'ETIMEDOUT' });
      openRoute(dial, new URL(config.server), way, limit).then(
        ({ socket }) => done(null, socket),
        (error: unknown) => done(limit.aborted ? late : error),
      );
    },
  });
}

function queryOf({ query = {} }: ApiRequest): string {
  const given = Object.entries(query).filter(([, value]) => value !== undefined && value !== '');
  const text = new URLSearchParams(given.map(([name, value]): [string, string] => [name, String(value)])).toString();
  return text && `?${text}`;
}

function canRepeat({ once }: ApiRequest, error: unknown): boolean {
  if (error instanceof ApiError) return error.status === 429 || (!once && isBusyStatus(error.status));
  const fault = connectionFaultOf(error);
  return fault === 'refused' || (!once && (fault === 'cut' || fault === 'unreachable'));
}

function explained(error: unknown, server: URL): Error {
  if (error instanceof ApiError || error instanceof MachineError) return error;
  const hint = connectionFaultOf(error) === 'untrusted' ? "; check the kubeconfig's certificate-authority" : '';
  return new UnreachableError(`cannot reach the cluster at ${server.origin}: ${errorMessage(error)}${hint}`, {
    cause: error,
  });
}
