// Keeps the traces of values small, however large the values and however long their chains.
import type { Trace } from './explanation.ts';

const LONGEST_VALUE = 2000;
const MOST_TRACES = 2000;
const DEEPEST_TRACE = 60;

export function valued(value: string | undefined): Pick<Trace, 'value' | 'length'> {
  if (value === undefined || value.length <= LONGEST_VALUE) return { value };
  return { value: value.slice(0, LONGEST_VALUE), length: value.length };
}

/** Keeps an explanation small, though values may each be made of the one before twice over. */
export class TraceLimit {
  #count = 0;
  #depth = 0;
  reached = false;

  /** Gives what `trace` does, or nothing once there is too much. */
  within(trace: () => Trace[]): Trace[] {
    if (this.#count++ >= MOST_TRACES || this.#depth >= DEEPEST_TRACE) {
      this.reached = true;
      return [];
    }
    this.#depth++;
    const traces = trace();
    this.#depth--;
    return traces;
  }

  get remarks(): string[] {
    return this.reached
      ? ['The chains of values are too long to show whole; explain an earlier node for the rest.']
      : [];
  }
}
