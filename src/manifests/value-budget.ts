import { FAILSAFE_SCHEMA, loadAll, YAMLException, type State } from 'js-yaml';
import { withCommas } from '../text/index.ts';
import { DiagnosticError } from './diagnostics.ts';
import { MAX_VALUES } from './limits.ts';
import type { Span } from './source.ts';

/** Counts values against their limit, across all the files that share it. */
export class ValueBudget {
  #spent = 0;

  get isOverdrawn(): boolean {
    return this.#spent > MAX_VALUES;
  }

  spend(count: number, at: Span): void {
    this.#spent += count;
    if (!this.isOverdrawn) return;
    const message = `the input has more values than the limit of ${withCommas(MAX_VALUES)}`;
    throw new DiagnosticError('too-large', at, message, 'keys count, and so does all that an alias stands for');
  }

  /** Finding out by building the nodes takes a gigabyte, so text that may hold too many is first parsed to no end. */
  requireRoomFor(documents: readonly Span[]): void {
    if (roughCount(documents) <= MAX_VALUES) return;
    const before = this.#spent;
    for (const document of documents) this.#count(document);
    this.#spent = before;
  }

  #count({ source, start, end }: Span): void {
    const listener = (event: string, state: State) => {
      if (event === 'open' || state.result === null) return;
      // The parser then keeps nothing, and a value that closes twice counts once.
      state.result = null;
      const at = start + state.position - 1;
      this.spend(1, { source, start: at, end: at + 1 });
    };
    try {
      loadAll(source.text.slice(start, end), null, { schema: FAILSAFE_SCHEMA, json: true, listener });
    } catch (error) {
      // Reading the document will tell of it.
      if (!(error instanceof YAMLException)) throw error;
    }
  }
}

/** By the punctuation that comes with values, in strings too. */
function roughCount(documents: readonly Span[]): number {
  let count = 0;
  for (const { source, start, end } of documents) {
    if (source.text.length <= MAX_VALUES) return 0;
    for (let at = start; at < end && count <= MAX_VALUES; at++) {
      const character = source.text[at];
      if (character === ':') count += 2;
      else if (character === ',' || character === '-' || character === '[' || character === '{') count++;
    }
  }
  return count;
}
