// HTTP as a pull needs it: silence is a failure, and each failure says whether another try could help.
import type { IncomingHttpHeaders } from 'node:http';
import {
  connectDirectly,
  connectionFaultOf,
  isBusyStatus,
  openHttp,
  readBody,
  retryAfterMsOf,
  TRUST_HINT,
  watchForSilence,
  withRetries,
  type HttpRequest,
} from '../../http/index.ts';
import { errorCode, errorMessage } from '../../system/index.ts';
import { asFields, asFilled, asItems } from '../../text/index.ts';
import { RegistryError } from './errors.ts';

const SILENCE_MS = 30_000;
const MAX_COMPLAINT_BYTES = 64 * 1024;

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
  const silent = () => new RegistryError('transient', `${host} was silent for ${SILENCE_MS / 1000}s`);
  const watch = watchForSilence(SILENCE_MS, silent, signal);
  const explain = (error: unknown, isMidway = false): unknown =>
    watch.signal.aborted ? watch.signal.reason : connectionFault(host, error, isMidway);

  const response = await openHttp(connectDirectly, request, watch.signal).catch((error: unknown) => {
    watch.end();
    throw explain(error);
  });
  const discard = () => (watch.end(), void response.destroy());
  async function* body() {
    try {
      yield* watch.heard(response);
    } catch (error) {
      throw explain(error, true);
    } finally {
      discard();
    }
  }
  const { statusCode: status = 0, headers, url = request.url } = response;
  return { status, headers, origin: new URL(url).origin, body: body(), discard };
}

function connectionFault(host: string, error: unknown, isMidway: boolean): RegistryError {
  switch (connectionFaultOf(error)) {
    case 'cut':
      return new RegistryError('transient', `the connection to ${host} was cut (${errorCode(error)})`);
    case 'notTls':
      return new RegistryError(
        'unreachable',
        `${host} does not speak TLS; if that is as meant, pass --plain-http ${host}`,
      );
    case 'untrusted':
      return new RegistryError(
        'final',
        `the certificate of ${host} is not trusted (${errorMessage(error)}); ${TRUST_HINT}`,
      );
    default:
      // A download that has begun is worth more patience than a registry that was never there.
      return new RegistryError(
        isMidway ? 'transient' : 'unreachable',
        `${host} cannot be reached (${errorMessage(error)})`,
      );
  }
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
  const kind = isBusyStatus(status) ? 'transient' : 'final';
  return new RegistryError(kind, `asked for ${what}, ${host} answered ${because}`, retryAfterMsOf(headers));
}

async function complaintIn(answer: Answer): Promise<string> {
  try {
    const { errors } = asFields(JSON.parse((await readBody(answer.body, MAX_COMPLAINT_BYTES)).toString()));
    const { message, code } = asFields(asItems(errors)[0]);
    return (asFilled(message) ?? asFilled(code) ?? '').slice(0, 300);
  } catch {
    return ''; // The status says enough.
  }
}

/** Tries again after a transient failure. Tries that moved `progress` on are free. */
export function retrying<T>(work: () => Promise<T>, signal: AbortSignal, progress?: () => number): Promise<T> {
  const waitMsAfter = (error: unknown) =>
    error instanceof RegistryError && error.kind === 'transient' ? error.retryAfterMs : undefined;
  return withRetries(work, { waitMsAfter, progress }, signal);
}
