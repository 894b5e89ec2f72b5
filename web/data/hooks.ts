import { useEffect, useState } from 'react';
import { asApiError, get, type ApiError } from './api.ts';
import { setServerTime } from './clock.ts';
import { follow, type Connection } from './follow.ts';

/** Folds a stream's messages into a value. `reduce` must be the same function at every render. */
export function useStream<Message extends { readonly now: number }, Value>(
  url: string,
  reduce: (value: Value | undefined, message: Message) => Value,
): Answer<Value> & { readonly connection: Connection } {
  const [value, setValue] = useState<Value>();
  const [connection, onConnection] = useState<Connection>({ state: 'connecting' });
  useEffect(() => {
    const stop = new AbortController();
    const onMessages = (messages: Message[]) => {
      for (const { now } of messages) setServerTime(now);
      setValue((before) => messages.reduce(reduce, before));
    };
    void follow({ url: () => url, onMessages, onConnection }, stop.signal);
    return () => stop.abort();
  }, [url, reduce]);
  // A value that may be out of date is better than none.
  const hasFailed = connection.state === 'refused' || (!value && connection.state === 'lost');
  return { value, connection, error: hasFailed ? connection.error : undefined };
}

export interface Answer<Value> {
  readonly value?: Value;
  readonly error?: ApiError;
}

/** Asks again whenever `url` or `version` changes, and keeps the last answer meanwhile. */
export function useAnswer<Value>(url: string | undefined, version?: unknown): Answer<Value> {
  const [answer, setAnswer] = useState<Answer<Value>>({});
  useEffect(() => {
    if (url === undefined) return undefined;
    const stop = new AbortController();
    get<Value>(url, stop.signal).then(
      (value) => setAnswer({ value }),
      (caught: unknown) => stop.signal.aborted || setAnswer(({ value }) => ({ value, error: asApiError(caught) })),
    );
    return () => stop.abort();
  }, [url, version]);
  return answer;
}

/** Something that the user asks for, with whether it is under way and why it last failed. */
export function useAction() {
  const [state, setState] = useState<{ readonly busy?: boolean; readonly error?: string }>({});
  const perform = (action: () => Promise<unknown>) => {
    setState({ busy: true });
    action().then(
      () => setState({}),
      (caught: unknown) => setState({ error: asApiError(caught).message }),
    );
  };
  return { ...state, perform, dismiss: () => setState({}) };
}
