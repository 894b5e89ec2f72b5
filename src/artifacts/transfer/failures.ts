import type { IncomingMessage } from 'node:http';
import { connectionFaultOf, isBusyStatus, retryAfterMsOf, TRUST_HINT, withRetries } from '../../http/index.ts';
import { errorMessage } from '../../system/index.ts';

interface Facts {
  /** Whether the same request may succeed later. */
  readonly transient?: boolean;
  readonly retryAfterMs?: number;
  readonly status?: number;
  /** The store's own word for what is wrong, such as `NoSuchKey`. */
  readonly reason?: string;
  /** Where S3 says that the bucket is. */
  readonly region?: string;
}

/** A server could not be reached, or did not do what it was asked. */
export class TransferError extends Error {
  readonly facts: Facts;

  constructor(message: string, facts: Facts = {}) {
    super(message);
    this.facts = facts;
  }
}

export function factsOf(error: unknown): Facts {
  return error instanceof TransferError ? error.facts : {};
}

const FAULTS = {
  cut: { words: 'cut the connection', transient: true },
  refused: { words: 'refused the connection', transient: true },
  unreachable: { words: "can't be reached", transient: true },
  unknownHost: { words: 'is not a host that this machine knows', transient: false },
  notTls: { words: `does not speak TLS; for plain HTTP, use http:// or S3's "insecure: true"`, transient: false },
};

/** Words a fault of the network. One of this machine's files, such as a full disk, stays as it is. */
export function asTransferError(error: unknown, server: string): unknown {
  if (error instanceof TransferError) return error;
  const fault = connectionFaultOf(error);
  if (fault === 'untrusted')
    return new TransferError(`${server} is not trusted (${errorMessage(error)}); ${TRUST_HINT}, or use S3's caSecret`);
  if (fault) return new TransferError(`${server} ${FAULTS[fault].words}`, { transient: FAULTS[fault].transient });
  // OpenSSL's message is mostly a place in its source.
  const tlsFault = /:SSL routines:\w*:([^:]+)/.exec(errorMessage(error))?.[1];
  if (!tlsFault && error instanceof Error && 'syscall' in error) return error;
  return new TransferError(`${server}: ${tlsFault ?? errorMessage(error)}`);
}

/** What an answer's status line and headers say about trying again. */
export function statusFacts({ statusCode: status = 0, headers }: IncomingMessage): Facts {
  return { status, transient: isBusyStatus(status), retryAfterMs: retryAfterMsOf(headers) };
}

export async function retrying<T>(attempt: () => Promise<T>, signal: AbortSignal): Promise<T> {
  let tries = 0;
  const waitMsAfter = (error: unknown) => (factsOf(error).transient ? (factsOf(error).retryAfterMs ?? 0) : undefined);
  try {
    return await withRetries(() => (tries++, attempt()), { waitMsAfter }, signal);
  } catch (error) {
    if (tries === 1 || !factsOf(error).transient) throw error;
    throw new TransferError(`${errorMessage(error)} (tried ${tries} times)`, factsOf(error));
  }
}
