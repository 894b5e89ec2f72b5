// What registries, stores and resolvers share about a request that fails: what went wrong, and trying again.
import type { IncomingHttpHeaders } from 'node:http';
import { errorCode, errorMessage, pause } from '../system/index.ts';

export type ConnectionFault = 'cut' | 'refused' | 'unreachable' | 'unknownHost' | 'notTls' | 'untrusted';

const CODES: readonly (readonly [ConnectionFault, RegExp])[] = [
  ['cut', /^(ECONNRESET|ECONNABORTED|EPIPE|ERR_STREAM_PREMATURE_CLOSE)$/],
  ['refused', /^ECONNREFUSED$/],
  ['unreachable', /^(ETIMEDOUT|EHOSTUNREACH|EHOSTDOWN|ENETUNREACH|ENETDOWN|EAI_AGAIN)$/],
  ['unknownHost', /^ENOTFOUND$/],
  ['untrusted', /^(?!ERR_SSL_).*(CERT|UNABLE_TO_VERIFY)/],
];

export const TRUST_HINT = 'name the file of its authority in NODE_EXTRA_CA_CERTS';

export function connectionFaultOf(error: unknown): ConnectionFault | undefined {
  if (/wrong version number|packet length too long/.test(errorMessage(error))) return 'notTls';
  return CODES.find(([, codes]) => codes.test(errorCode(error) ?? ''))?.[0];
}

/** Whether the same request may get another answer later. 501, 505 and 507 say that the server can't do it at all. */
export function isBusyStatus(status: number): boolean {
  return status === 408 || status === 429 || (status >= 500 && ![501, 505, 507].includes(status));
}

/** `Retry-After` is a number of seconds or a date. */
export function retryAfterMsOf({ 'retry-after': written = '' }: IncomingHttpHeaders): number {
  return Math.max(0, (/^\d+$/.test(written) ? Number(written) * 1000 : Date.parse(written) - Date.now()) || 0);
}

const RETRY_DELAYS_MS = [150, 500, 1500];
const LONGEST_RETRY_AFTER_MS = 30_000;

interface RetryRule {
  /** The least wait that the server asked for, or nothing if another try can't help. */
  readonly waitMsAfter: (error: unknown) => number | undefined;
  /** Tries that moved this on are free. */
  readonly progress?: () => number;
}

/** Tries up to four times, and throws the last failure. */
export async function withRetries<T>(
  work: () => Promise<T>,
  { waitMsAfter, progress = () => 0 }: RetryRule,
  signal: AbortSignal,
): Promise<T> {
  for (let failures = 0, furthest = 0; ; failures++) {
    try {
      return await work();
    } catch (error) {
      if (progress() > furthest) [failures, furthest] = [0, progress()];
      const [askedMs, delayMs] = [waitMsAfter(error), RETRY_DELAYS_MS[failures]];
      if (askedMs === undefined || askedMs > LONGEST_RETRY_AFTER_MS || delayMs === undefined) throw error;
      // Transfers that failed together shouldn't all come back together.
      await pause(Math.max(askedMs, delayMs * (1 + Math.random() / 2)), signal);
      signal.throwIfAborted();
    }
  }
}
