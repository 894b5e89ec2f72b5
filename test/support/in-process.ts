// The engine without the command around it, for tables and properties that have many cases.
import { join } from 'node:path';
import {
  checkProject,
  claimNewRun,
  drive,
  openProject,
  prepareRuns,
  resourceOf,
  withStore,
} from '../../src/engine/index.ts';
import {
  formatDiagnostic,
  placeOf,
  readResources,
  Report,
  Source,
  spanNamed,
  Text,
} from '../../src/manifests/index.ts';
import { runtime, scratchFolder } from './windlass.ts';

async function load(content, keepUnresolved = false, start = {}) {
  const report = new Report();
  const source = new Source(
    'test.yaml',
    `${typeof content === 'string' ? content : JSON.stringify(content, null, 1)}\n`,
  );
  const project = await openProject(
    readResources({ source, discovered: false }, report),
    { keepUnresolved, start },
    report,
  );
  await checkProject(project, report);
  return { project, report };
}

function diagnosticsOf(report: Report) {
  const all = report.diagnostics.map(({ span, ...rest }) => ({
    ...rest,
    place: placeOf(span),
    /** The text under the carets. */
    marked: span.source.text.slice(span.start, span.end),
    text: formatDiagnostic({ span, ...rest }),
  }));
  const of = (severity: string) => all.filter((diagnostic) => diagnostic.severity === severity);
  return { errors: of('error'), warnings: of('warning'), notices: of('notice') };
}

/** `content` is YAML, or an object. */
export async function lint(content, { keepUnresolved = false } = {}) {
  return diagnosticsOf((await load(content, keepUnresolved)).report);
}

/** Runs what `content` defines on this machine's tools. Invalid input gives diagnostics and no `resource`. */
export async function run(content, options = {}) {
  const texts = (values = {}) =>
    new Map(Object.entries<string>(values).map(([name, value]) => [name, new Text(value, spanNamed(name))]));
  const selection = {
    name: options.name,
    params: texts(options.params),
    resources: texts(options.resources),
    workspaces: new Map(Object.entries<string>(options.workspaces ?? {})),
    entrypoint: options.entrypoint && new Text(options.entrypoint, spanNamed('--entrypoint')),
    gitImage: 'git',
  };
  const home = options.home ?? scratchFolder();
  process.env.WINDLASS_CACHE = join(home, 'cache');
  const { project, report } = await load(content, options.keepUnresolved, selection);
  const prepared = await prepareRuns(project, selection, report);
  const result = {
    ...diagnosticsOf(report),
    lines: [] as string[],
    logs: [] as string[],
    phase: 'invalid',
    resource: undefined,
  };
  if (result.errors.length > 0) return result;

  const onLines = ({ label }, lines: Buffer) => {
    for (const line of lines.toString().split('\n').slice(0, -1)) {
      result.logs.push(line);
      result.lines.push(`[${label}] ${line}`);
    }
    return undefined;
  };
  const settings = { runtimes: [runtime], images: ['*=host'], jobs: options.jobs ?? 16 };
  await withStore(async (store) => {
    for (const each of prepared) {
      const claimed = await claimNewRun(store, each, settings, new Map());
      const history = await drive(store, claimed, { onLines }).finished;
      result.phase = history.root!.outcome!.phase;
      result.resource = JSON.parse(JSON.stringify(await resourceOf(claimed.stored, history)));
    }
  }, home);
  return result;
}
