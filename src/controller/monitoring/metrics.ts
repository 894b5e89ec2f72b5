import { Counter, Gauge, Histogram, Registry } from 'prom-client';
import { WorkflowMetrics } from './workflow-metrics.ts';

export type Metrics = ReturnType<typeof createMetrics>;

export function createMetrics() {
  const registry = new Registry();
  const named = (name: string, help: string) => ({ name, help, registers: [registry] });
  const ofWorkflows = new WorkflowMetrics();
  const memory = new Gauge(named('process_resident_memory_bytes', 'Resident memory.'));
  const peak = new Gauge(named('windlass_peak_resident_memory_bytes', 'The most resident memory so far.'));
  const cpu = new Counter(named('process_cpu_seconds_total', 'User and system CPU time.'));
  return {
    leader: new Gauge(named('windlass_leader', '1 while this replica holds the Lease.')),
    running: new Gauge({ ...named('windlass_runs_active', 'Runs under way.'), labelNames: ['kind'] }),
    finished: new Histogram({
      ...named('windlass_run_duration_seconds', 'Finished runs, and how long they took.'),
      labelNames: ['kind', 'phase'],
      buckets: [1, 10, 30, 60, 300, 900, 3600, 14_400],
    }),
    halts: new Counter(
      named('windlass_run_halts_total', 'Times that a run was held up by a fault, to be tried again.'),
    ),
    pods: new Counter({ ...named('windlass_pods_total', 'Pods that have ended.'), labelNames: ['outcome'] }),
    commits: new Histogram({
      ...named('windlass_journal_commit_seconds', 'How long it takes to add to a journal.'),
      buckets: [0.005, 0.02, 0.1, 0.5, 2, 10],
    }),
    watchErrors: new Counter(named('windlass_watch_errors_total', 'Lists and watches that failed.')),
    ofWorkflows,
    /** In Prometheus' text format. */
    async text(): Promise<string> {
      const { maxRSS, userCPUTime, systemCPUTime } = process.resourceUsage();
      memory.set(process.memoryUsage.rss());
      peak.set(maxRSS * 1024);
      cpu.reset();
      cpu.inc((userCPUTime + systemCPUTime) / 1e6);
      return `${await registry.metrics()}\n${await ofWorkflows.text()}`;
    },
  };
}
