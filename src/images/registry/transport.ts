// HTTP as a pull needs it: silence is a failure, and each failure says whether another try could help.
import type { IncomingHttpHeaders } from 'node:http';
import {
  connectDirectly,
  errorCode,
  errorMessage,
  onAbort,
  openHttp,
  pause,
  readBody,
  type HttpRequest,
} from '../../pod/index.ts';
import { list, object, text } from '../json.ts';
import { RegistryError } from './errors.ts';

const SILENCE_MS = 30_000;
const RETRY_DELAYS_MS = [100, 500, 2000];
const LONGEST_RETRY_AFTER_MS = 30_000;
const MAX_COMPLAINT_BYTES = 64 * 1024;
const PASSING_FAULTS = /^(ECONNRESET|ECONNABORTED|EPIPE|ETIMEDOUT|ERR_STREAM_PREMATURE_CLOSE)$/;

export interface Answer {
  readonly status: number;
  readonly headers: IncomingHttpHeaders;
  /** Who answered, after redirects. */
  readonly origin: string;
  /** To be read, or else discarded. */
  readonly body: AsyncIterable<Buffer>;
  discard(): void;
}

export async function ask(request: HttpRequest, signal: AbortSignal): Promise<Answer> {
  const { host } = new URL(request.url);
  const stop = new AbortController();
  const silent = () => stop.abort(new RegistryError('transient', `${host} was silent for ${SILENCE_MS / 1000}s`));
  const timer = setTimeout(silent, SILENCE_MS);
  const stopListening = onAbort(signal, () => stop.abort(signal.reason));
  const finish = () => (clearTimeout(timer), stopListening());
  const explain = (error: unknown): unknown =>
    stop.signal.aborted ? stop.signal.reason : connectionFault(host, error);

  const response = await openHttp(connectDirectly, request, stop.signal).catch((error: unknown) => {
    finish();
    throw explain(error);
  });
  const discard = () => (finish(), void response.destroy());
  async function* body() {
    try {
      for await (const chunk of response) {
        timer.refresh();
        yield chunk as Buffer;
      }
    } catch (error) {
      throw explain(error);
    } finally {
      discard();
    }
  }
  const { statusCode: status = 0, headers, url = request.url } = response;
  return { status, headers, origin: new URL(url).origin, body: body(), discard };
}

function connectionFault(host: string, error: unknown): RegistryError {
  const code = errorCode(error) ?? '';
  if (PASSING_FAULTS.test(code)) return new RegistryError('transient', `the connection to ${host} was cut (${code})`);
  if (/^(EPROTO|ERR_SSL_(WRONG_VERSION_NUMBER|PACKET_LENGTH_TOO_LONG))$/.test(code)) {
    return new RegistryError(
      'unreachable',
      `${host} does not speak TLS; if that is as meant, pass --plain-http ${host}`,
    );
  }
  if (/CERT|UNABLE_TO_VERIFY/.test(code)) {
    const wayOut = 'name the file of its authority in NODE_EXTRA_CA_CERTS';
    return new RegistryError('final', `the certificate of ${host} is not trusted (${errorMessage(error)}); ${wayOut}`);
  }
  return new RegistryError('unreachable', `${host} cannot be reached (${errorMessage(error)})`);
}

export function readAll(answer: Answer, what: string, maxBytes: number): Promise<Buffer> {
  return readBody(answer.body, maxBytes).catch((error: unknown) => {
    throw error instanceof RangeError ? new RegistryError('final', `${what} is larger than ${maxBytes} bytes`) : error;
  });
}

/** The error for an answer that isn't a success, in the server's words where it has some. */
export async function refusal(answer: Answer, what: string): Promise<RegistryError> {
  const { status, headers, origin } = answer;
  const { host } = new URL(origin);
  const said = await complaintIn(answer);
  const because = `${status}${said && `: ${said}`}`;
  if (status === 404) return new RegistryError('final', `${host} has no ${what} (${because})`);
  const isTransient = status === 408 || status === 429 || (status >= 500 && status !== 501);
  const written = headers['retry-after'] ?? '';
  const afterMs = (/^\d+$/.test(written) ? Number(written) * 1000 : Date.parse(written) - Date.now()) || 0;
  return new RegistryError(
    isTransient ? 'transient' : 'final',
    `asked for ${what}, ${host} answered ${because}`,
    afterMs,
  );
}

async function complaintIn(answer: Answer): Promise<string> {
  try {
    const { errors } = object(JSON.parse((await readBody(answer.body, MAX_COMPLAINT_BYTES)).toString()));
    const { message, code } = object(list(errors)[0]);
    return (text(message) ?? text(code) ?? '').slice(0, 300);
  } catch {
    return ''; // The status says enough.
  }
}

/** Tries again after a transient failure. Tries that moved `progress` on are free. */
export async function withRetries<T>(work: () => Promise<T>, signal: AbortSignal, progress = () => 0): Promise<T> {
  for (let failures = 0, furthest = 0; ; failures++) {
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof RegistryError) || error.kind !== 'transient') throw error;
      if (progress() > furthest) [failures, furthest] = [0, progress()];
      const delayMs = RETRY_DELAYS_MS[failures];
      if (delayMs === undefined || error.retryAfterMs > LONGEST_RETRY_AFTER_MS) throw error;
      await pause(Math.max(delayMs, error.retryAfterMs), signal);
      signal.throwIfAborted();
    }
  }
}
