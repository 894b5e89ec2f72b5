// The Docker Engine API, which Podman serves too. It costs no process per call, and no variable is on a command line.
import { existsSync, readFileSync } from 'node:fs';
import * as http from 'node:http';
import type { RequestOptions } from 'node:https';
import type { Socket } from 'node:net';
import { text } from 'node:stream/consumers';
import { hostOf } from '../../http/index.ts';
import { errorCode, errorMessage, MachineError } from '../../system/index.ts';
import { asFields, asFilled, tryParseJson } from '../../text/index.ts';
import type { Endpoint } from './endpoint.ts';

/** Docker 19.03 and every Podman with a service have the first. Docker 29 refuses any before the second. */
const OLDEST_MINOR = 40;
const PREFERRED_MINOR = 44;
const GREETING_MS = 10_000;

/** The engine was reached, and said no. */
export class Refusal extends MachineError {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

/** For `catch`: gives undefined for a refusal with one of these statuses. */
export function tolerate(...statuses: number[]): (error: unknown) => undefined {
  return (error) => {
    if (error instanceof Refusal && statuses.includes(error.status)) return undefined;
    throw error;
  };
}

interface Call {
  readonly query?: Readonly<Record<string, string>>;
  /** A buffer is sent as a tar archive, anything else as JSON. */
  readonly body?: object;
  readonly headers?: Readonly<Record<string, string>>;
  readonly signal?: AbortSignal;
}

type Route = `${'GET' | 'HEAD' | 'POST' | 'PUT' | 'DELETE'} /${string}`;

export class Api {
  readonly endpoint: Endpoint;
  readonly #request: (options: RequestOptions) => http.ClientRequest;
  #prefix = '';
  #isPodman = false;

  /** Rejects with a `MachineError` unless an engine answers that can run Linux containers. */
  static async open(endpoint: Endpoint): Promise<Api> {
    const api = new Api(endpoint, await transportFor(endpoint));
    // `/version` would say more, but Podman takes most of a second to answer it.
    const { headers } = (await api.stream('GET /_ping', { signal: AbortSignal.timeout(GREETING_MS) })).resume();
    const { 'api-version': version = '', ostype: system = 'linux' } = headers;
    const minor = Number(String(version).split('.')[1]) || 0;
    const engine = `the engine at ${endpoint.address}`;
    if (minor < OLDEST_MINOR) throw new MachineError(`${engine} is not Docker 19.03 or later, nor Podman`);
    if (system !== 'linux')
      throw new MachineError(`${engine} runs ${String(system)} containers; switch it to Linux containers`);
    api.#prefix = `/v1.${Math.min(minor, PREFERRED_MINOR)}`;
    api.#isPodman = 'libpod-api-version' in headers;
    return api;
  }

  private constructor(endpoint: Endpoint, request: (options: RequestOptions) => http.ClientRequest) {
    this.endpoint = endpoint;
    this.#request = request;
  }

  get isPodman(): boolean {
    return this.#isPodman;
  }

  async json<T = unknown>(route: Route, call: Call = {}): Promise<T> {
    const response = await this.stream(route, call);
    try {
      const body = await text(response);
      return (body.trim() === '' ? undefined : JSON.parse(body)) as T;
    } catch (error) {
      throw this.lost(error);
    }
  }

  /** The caller reads the response or destroys it. */
  async stream(route: Route, call: Call = {}): Promise<http.IncomingMessage> {
    return (await this.#send(route, call)).response;
  }

  /** Takes the connection over, for a process's input and output. */
  async hijack(route: Route, call: Call): Promise<Socket> {
    const { response, socket } = await this.#send(route, {
      ...call,
      headers: { connection: 'Upgrade', upgrade: 'tcp' },
    });
    if (socket) return socket;
    response.destroy();
    throw this.lost(new Error('it would not upgrade the connection'));
  }

  /** The error for a connection that could not be made, or broke. */
  lost(cause: unknown): MachineError {
    const code = errorCode(cause);
    const why =
      code === 'EACCES'
        ? 'permission denied; join the group that owns the socket, or use a rootless engine'
        : code === 'ENOENT' || code === 'ECONNREFUSED'
          ? 'nothing listens there; start it'
          : code === 'ABORT_ERR'
            ? 'it did not answer in time'
            : errorMessage(cause);
    return new MachineError(`can't reach the engine at ${this.endpoint.address}: ${why}`, { cause });
  }

  #send(route: Route, { query, body, headers, signal }: Call) {
    const [method, path] = route.split(' ');
    const isArchive = Buffer.isBuffer(body);
    const payload = isArchive ? body : body && JSON.stringify(body);
    return new Promise<{ response: http.IncomingMessage; socket?: Socket }>((resolve, reject) => {
      const request = this.#request({
        method,
        path: `${this.#prefix}${path}${query ? `?${String(new URLSearchParams(query))}` : ''}`,
        headers: { ...headers, ...(body && { 'content-type': isArchive ? 'application/x-tar' : 'application/json' }) },
        signal,
        // A connection that is kept can be closed by the engine just as a call is sent on it.
        agent: false,
      });
      request.on('error', (error) => {
        const wasStopped =
          signal?.aborted && !(signal.reason instanceof DOMException && signal.reason.name === 'TimeoutError');
        reject(wasStopped ? signal.reason : this.lost(error));
      });
      request.on('upgrade', (response, socket, head) => {
        if (head.length > 0) socket.unshift(head);
        // Its reader meets the error again. Until there is one, it must not end the process.
        resolve({ response, socket: socket.on('error', () => undefined) });
      });
      request.on('response', (response) => {
        const { statusCode = 0 } = response;
        if (statusCode < 400) return resolve({ response });
        text(response).then(
          (answer) => reject(new Refusal(statusCode, messageIn(answer) || `the engine answered ${statusCode}`)),
          (error: unknown) => reject(this.lost(error)),
        );
      });
      request.end(payload);
    });
  }
}

function messageIn(answer: string): string {
  return (asFilled(asFields(tryParseJson(answer)).message) ?? answer).trim();
}

async function transportFor({ address, tls }: Endpoint): Promise<(options: RequestOptions) => http.ClientRequest> {
  if (address.startsWith('unix://')) {
    return (options) => http.request({ ...options, socketPath: address.slice('unix://'.length) });
  }
  const url = new URL(address);
  const where = { host: hostOf(url), port: url.port || (tls ? 2376 : 2375) };
  if (!tls) return (options) => http.request({ ...options, ...where });
  const https = await import('node:https');
  const [ca, cert, key] = ['ca', 'cert', 'key']
    .map((name) => `${tls.folder}/${name}.pem`)
    .map((path) => (existsSync(path) ? readFileSync(path) : undefined));
  return (options) => https.request({ ...options, ...where, ca, cert, key, rejectUnauthorized: tls.verify });
}
