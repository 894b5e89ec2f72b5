// What one expression may cost. docs/limits.md states the same figures.
import { LimitError } from './errors.ts';

export const MAX_SOURCE_LENGTH = 1_000_000;
export const MAX_NODES = 10_000;
export const MAX_NESTING = 250;
export const MAX_CHAIN = 1_000;
/** RE2 matches in linear time, but compiles some patterns in quadratic time. */
export const MAX_PATTERN_LENGTH = 20_000;
export const MAX_PATH_LENGTH = 100_000;
const MAX_DATA_DEPTH = 500;
const MAX_ITEMS = 1_000_000;
const MAX_TEXT_LENGTH = 64 * 2 ** 20;
const MAX_STEPS = 20_000_000;

// Evaluation is synchronous, so one account serves every expression.
let items = 0;
let steps = 0;

export function resetBudget(): void {
  items = 0;
  steps = 0;
}

/** Call before building a list or map whose size the expression chose. */
export function spendItems(count: number | bigint): void {
  if (count > 0) items += Number(count);
  if (items >= MAX_ITEMS) {
    throw new LimitError('memory budget exceeded: an expression must build fewer than 1,000,000 items');
  }
}

/** Call for each turn of a loop whose length the size of the input does not bound. */
export function spendSteps(count: number): void {
  steps += count;
  if (steps > MAX_STEPS) throw new LimitError('work budget exceeded: an expression may take 20,000,000 steps');
}

/** Call before building a string that can be much longer than its inputs. */
export function checkTextLength(length: number | bigint): void {
  if (length > MAX_TEXT_LENGTH) throw new LimitError('memory budget exceeded: a string may hold 64 MiB');
}

/** Call on the way down into a value, which may even hold itself (`sprig.set`). */
export function checkDepth(depth: number): void {
  if (depth > MAX_DATA_DEPTH) throw new LimitError('the value is nested more than 500 levels deep, or holds itself');
}

/** Charges for looking through a string, which is much cheaper than making one. */
export const spendOnScan = (text: string): void => spendSteps(text.length / 256);

/** Charges for making a string. */
export const spendOnText = (text: string): void => spendSteps(text.length / 16);
