import { asApiError, linesOf, type ApiError } from './api.ts';

export type Connection =
  | { readonly state: 'connecting' | 'live' | 'ended' }
  /** A `lost` connection is tried again, and a `refused` one is not. */
  | { readonly state: 'lost' | 'refused'; readonly error: ApiError };

export interface Following<Message> {
  /** Asked again for each connection, so that it can say where to go on from. */
  url(): string;
  /** Whether the stream has said all that it has to say. Otherwise its end is a lost connection. */
  isComplete?(): boolean;
  onMessages(messages: Message[]): void;
  onConnection(connection: Connection): void;
}

const RETRY_MS = [250, 1000, 2000, 4000];

/** Keeps a stream open until `signal` aborts. A hidden tab lets go, since a browser has six connections for all. */
export async function follow<Message>(following: Following<Message>, signal: AbortSignal): Promise<void> {
  for (let failures = 0; !signal.aborted;) {
    if (document.hidden) await visibilityChange(signal);
    const attempt = new AbortController();
    const ended = AbortSignal.any([signal, attempt.signal]);
    void visibilityChange(ended).then(() => attempt.abort());
    let failure: unknown;
    try {
      for await (const messages of linesOf<Message>(following.url(), ended)) {
        if (ended.aborted) break;
        if (messages.length === 0) following.onConnection({ state: 'live' });
        else following.onMessages(messages);
        if (messages.length > 0) failures = 0;
      }
    } catch (caught) {
      failure = caught;
    }
    if (ended.aborted) continue;
    attempt.abort();
    if (following.isComplete?.()) return following.onConnection({ state: 'ended' });
    const error = asApiError(failure);
    if (error.status >= 400 && error.status <= 501) return following.onConnection({ state: 'refused', error });
    following.onConnection({ state: 'lost', error });
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS[failures++] ?? RETRY_MS.at(-1)));
  }
}

function visibilityChange(signal: AbortSignal): Promise<unknown> {
  return new Promise((resolve) => document.addEventListener('visibilitychange', resolve, { once: true, signal }));
}
