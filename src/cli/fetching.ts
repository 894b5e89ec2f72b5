import { Halted } from '../engine/errors.ts';
import { tell } from './terminal/write.ts';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
const interruption = new AbortController();

/** git runs in a session of its own, where Ctrl-C doesn't reach it. */
export async function whileFetching<T>(address: string, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  interruption.signal.throwIfAborted();
  const interrupt = () => interruption.abort(new Halted());
  if (process.stderr.isTTY) tell(`fetching ${address}`);
  for (const signal of SIGNALS) process.on(signal, interrupt);
  try {
    return await work(interruption.signal);
  } finally {
    for (const signal of SIGNALS) process.off(signal, interrupt);
  }
}
