import type { IncomingMessage } from 'node:http';
import { setTimeout as delay } from 'node:timers/promises';
import { errorCode, errorMessage } from '../../pod/index.ts';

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

const CUT = 'cut the connection';
const PASSING_FAULTS = new Map([
  ['ECONNRESET', CUT],
  ['ECONNABORTED', CUT],
  ['EPIPE', CUT],
  ['ERR_STREAM_PREMATURE_CLOSE', CUT],
  ['ECONNREFUSED', 'refused the connection'],
  ['ETIMEDOUT', 'did not answer'],
  ['EHOSTUNREACH', "can't be reached"],
  ['ENETUNREACH', "can't be reached"],
  ['EAI_AGAIN', "can't be looked up"],
]);

/** Words a fault of the network. One of this machine's files, such as a full disk, stays as it is. */
export function asTransferError(error: unknown, server: string): unknown {
  const code = errorCode(error) ?? '';
  const passing = PASSING_FAULTS.get(code);
  if (passing) return new TransferError(`${server} ${passing}`, { transient: true });
  if (code === 'ENOTFOUND') return new TransferError(`${server} is not a host that this machine knows`);
  if (error instanceof TransferError) return error;
  // OpenSSL's message is mostly a place in its source.
  const tlsFault = /:SSL routines:\w*:([^:]+)/.exec(errorMessage(error))?.[1];
  if (tlsFault === 'wrong version number' || tlsFault === 'packet length too long')
    return new TransferError(`${server} does not speak TLS; for plain HTTP, use http:// or S3's "insecure: true"`);
  if (!tlsFault && error instanceof Error && 'syscall' in error) return error;
  return new TransferError(`${server}: ${tlsFault ?? errorMessage(error)}`);
}

const PASSING_STATUSES = new Set([408, 429, 500, 502, 503, 504]);

/** What an answer's status line and headers say about trying again. */
export function statusFacts({ statusCode: status = 0, headers }: IncomingMessage): Facts {
  return { status, transient: PASSING_STATUSES.has(status), retryAfterMs: Number(headers['retry-after']) * 1000 || 0 };
}

const RETRY_DELAYS_MS = [200, 600, 1800];
const LONGEST_DELAY_MS = 30_000;

export async function retrying<T>(attempt: () => Promise<T>, signal: AbortSignal): Promise<T> {
  for (let tries = 1; ; tries++) {
    try {
      return await attempt();
    } catch (error) {
      const facts = factsOf(error);
      if (!facts.transient) throw error;
      const delayMs = RETRY_DELAYS_MS[tries - 1];
      if (delayMs === undefined) throw new TransferError(`${errorMessage(error)} (tried ${tries} times)`, facts);
      const wantedMs = Math.max(delayMs * (1 + Math.random() / 2), facts.retryAfterMs ?? 0);
      await delay(Math.min(wantedMs, LONGEST_DELAY_MS), undefined, { signal });
    }
  }
}
