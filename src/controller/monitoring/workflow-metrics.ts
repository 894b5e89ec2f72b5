import { Counter, Gauge, Histogram, Registry } from 'prom-client';
import type { Metric, MetricSink } from '../../kernel/index.ts';
import { errorMessage } from '../../system/index.ts';

const PREFIX = 'argo_workflows_';
/** Runs choose the names and labels, so they could otherwise fill the controller's memory. */
const MAX_SERIES = 10_000;
const MAX_SERIES_LENGTH = 2000;
const MAX_BUCKETS = 50;

interface Family {
  readonly shape: string;
  readonly instrument: Counter | Gauge | Histogram;
}

/** The metrics that workflows define for themselves, under upstream's names. */
export class WorkflowMetrics {
  readonly #registry = new Registry();
  readonly #families = new Map<string, Family>();
  readonly #series = new Set<string>();
  readonly #live = new Set<() => void>();

  /** One run's way in. What it still follows is let go when the signal is aborted. */
  sinkFor(onFault: (message: string) => void, signal: AbortSignal): MetricSink {
    const told = new Set<string>();
    const fault = (message: string) => told.size < 10 && !told.has(message) && told.add(message) && onFault(message);
    const record = (metric: Metric, read: () => number) => {
      try {
        this.#record(metric, read());
      } catch (error) {
        fault(`metric "${metric.name}": ${errorMessage(error)}`);
      }
    };
    const followed = new Set<() => void>();
    signal.addEventListener('abort', () => followed.forEach((refresh) => this.#live.delete(refresh)));
    return {
      fault,
      record: (metric, value) => record(metric, () => value),
      follow: (metric, read) => {
        const refresh = () => record(metric, read);
        if (!signal.aborted) for (const set of [this.#live, followed]) set.add(refresh);
        return () => [this.#live, followed].forEach((set) => set.delete(refresh));
      },
    };
  }

  text(): Promise<string> {
    for (const refresh of this.#live) refresh();
    return this.#registry.metrics();
  }

  #record(metric: Metric, value: number): void {
    const labels = Object.fromEntries(metric.labels.map(({ name, value }) => [name, value]));
    const series = JSON.stringify([metric.name, Object.entries(labels).sort(([a], [b]) => (a < b ? -1 : 1))]);
    if (!this.#series.has(series) && this.#series.size >= MAX_SERIES)
      throw new RangeError(`workflows have defined ${MAX_SERIES} series, which is the limit`);
    if (series.length + metric.help.length > MAX_SERIES_LENGTH)
      throw new RangeError(`its name, help and labels pass ${MAX_SERIES_LENGTH} characters`);
    const instrument = this.#instrumentFor(metric);
    this.#series.add(series);
    if (instrument instanceof Histogram) instrument.observe(labels, value);
    else if (instrument instanceof Counter || metric.kind !== 'gauge') instrument.inc(labels, value);
    else instrument[({ Set: 'set', Add: 'inc', Sub: 'dec' } as const)[metric.operation]](labels, value);
  }

  #instrumentFor(metric: Metric): Family['instrument'] {
    const labelNames = metric.labels.map(({ name }) => name).sort();
    const shape = `a ${metric.kind} with ${labelNames.length > 0 ? `the labels ${labelNames.join(', ')}` : 'no labels'}`;
    const known = this.#families.get(metric.name);
    if (known && known.shape !== shape) throw new Error(`it is already ${known.shape}`);
    if (known) return known.instrument;
    const described = { name: PREFIX + metric.name, help: metric.help, labelNames, registers: [this.#registry] };
    const buckets = metric.kind === 'histogram' ? metric.buckets?.toSorted((a, b) => a - b) : undefined;
    if (buckets && buckets.length > MAX_BUCKETS) throw new RangeError(`it has more than ${MAX_BUCKETS} buckets`);
    const instrument =
      metric.kind === 'histogram'
        ? new Histogram({ ...described, ...(buckets?.length && { buckets }) })
        : new (metric.kind === 'gauge' ? Gauge : Counter)(described);
    this.#families.set(metric.name, { shape, instrument });
    return instrument;
  }
}
