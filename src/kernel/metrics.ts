import type { NamedValue } from './journal.ts';

/** One series that a run's own files define. */
export type Metric = { readonly name: string; readonly help: string; readonly labels: readonly NamedValue[] } & (
  | { readonly kind: 'counter' }
  | { readonly kind: 'gauge'; readonly operation: 'Set' | 'Add' | 'Sub' }
  | { readonly kind: 'histogram'; readonly buckets?: readonly number[] }
);

/** Where a run's metrics go. None of these throws. */
export interface MetricSink {
  record(metric: Metric, value: number): void;
  /** Has a gauge read whenever it is looked at, until the returned function is called. `read` may throw. */
  follow(metric: Metric, read: () => number): () => void;
  /** A metric could not be worked out. */
  fault(message: string): void;
}
