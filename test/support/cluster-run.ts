// A run as the controller would start it, whose pods are only recorded and succeed at once.
import { checkProject, openProject, prepareRuns } from '../../src/engine/index.ts';
import { execute, History, Limiter, systemClock } from '../../src/kernel/index.ts';
import { readResources, Report, Source } from '../../src/manifests/index.ts';

/** `signals` is handed the function that delivers one to the run. */
export async function runAsOnCluster(yaml: string, options = {}) {
  const {
    world = {},
    signals,
    journal = [],
    halt = new AbortController().signal,
    namespace = 'ns',
    ...checks
  } = options;
  const report = new Report();
  const resources = readResources({ source: new Source('test.yaml', `${yaml}\n`), discovered: false }, report);
  const project = await openProject(resources, { keepUnresolved: false, onCluster: true, ...checks }, report);
  await checkProject(project, report);
  const start = { params: new Map(), workspaces: new Map(), resources: new Map(), gitImage: 'git' };
  const [run] = await prepareRuns(project, start, report);
  const told = report.diagnostics.map(({ severity, message }) => `${severity}: ${message}`);
  const plans = [];
  if (!run || report.errorCount > 0) return { told, plans, journal };

  const name = run.resource.name?.value ?? 'run';
  const identity = { name, namespace, uid: '00000000-0000-4000-8000-000000000000', createdAt: 0 };
  const copy = (value: unknown) => JSON.parse(JSON.stringify(value));
  const history = await execute(run.program.root(identity), {
    journal: { replay: () => new History(journal), append: async (events) => void journal.push(...copy(events)) },
    clock: systemClock,
    driver: {
      run: async (plan) => (plans.push(copy(plan)), { outcome: 'succeeded', containers: [] }),
      remove: async () => undefined,
    },
    jobs: new Limiter(16),
    world,
    halt,
    subscribe: (after, deliver) => (signals?.((signal) => deliver(signal, after + 1)), () => undefined),
  });
  return { told, plans, journal, history, identity, outcome: history.root!.outcome! };
}
