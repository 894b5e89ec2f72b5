import { claimNewRun, drive, resourceOf, settingsFrom, withStore, type ClaimedRun } from '../engine/index.ts';
import { prepareRequest } from '../engine/input/request.ts';
import type { MachineOptions, StartRequest } from '../engine/options.ts';
import { Report } from '../manifests/index.ts';
import type { Store } from '../store/index.ts';
import { onAbort } from '../system/index.ts';
import { counted } from '../text/index.ts';
import { Finding, InvalidInput } from './findings.ts';
import { reportOn, type Project } from './load.ts';
import { diagnosticsToTell } from './suppressions.ts';

export interface RunOptions extends StartRequest, MachineOptions {
  /** Where history is kept. Left out, it is the command's, so `windlass list` shows these runs too. */
  readonly home?: string;
  /** Aborting it stops the run as Ctrl-C does, clean-up and all, and starts no later one. */
  readonly signal?: AbortSignal;
  /** Called before anything runs, with the warnings and notices; with `portable`, also after each run. */
  readonly onFindings?: (findings: readonly Finding[]) => void;
  /** Called with each line that a step prints, with Secrets masked. */
  readonly onLog?: (log: LogLine) => void;
  /** Called with what the runtime has to say, such as that it can't enforce a limit. */
  readonly onWarning?: (message: string) => void;
}

export interface LogLine {
  readonly run: string;
  /** What the command prints between brackets. */
  readonly step: string;
  readonly stream: 'stdout' | 'stderr';
  readonly line: string;
}

export interface RunResult {
  readonly name: string;
  readonly uid: string;
  /** `failed` is the work's own fault, such as a bad exit code; `error` means that it could not be carried out. */
  readonly phase: 'succeeded' | 'failed' | 'error' | 'skipped';
  readonly message?: string;
  /** The Workflow, PipelineRun or TaskRun, with upstream's status. */
  readonly resource: Readonly<Record<string, unknown>>;
}

export function run(project: Project, options: RunOptions = {}): Promise<RunResult[]> {
  return runEach(project, options, (store, claimed) => attendWith(options, store, claimed));
}

/** @internal Checks the project, then has `attend` take each of its runs to the end, one after another. */
export async function runEach<Result>(
  project: Project,
  options: Omit<RunOptions, 'onLog'>,
  attend: (store: Store, run: ClaimedRun) => Promise<Result>,
): Promise<Result[]> {
  const settings = settingsFrom(options);
  const report = reportOn(project);
  const runs = await prepareRequest(project.read.resources, options, report);
  const findings = (await diagnosticsToTell(project, report)).map((diagnostic) => new Finding(diagnostic));
  if (report.errorCount > 0) throw new InvalidInput(findings);
  options.onFindings?.(findings);

  return withStore(async (store) => {
    const results: Result[] = [];
    for (const [index, prepared] of runs.entries()) {
      if (options.signal?.aborted) {
        const left = runs.length - index;
        options.onWarning?.(`${counted(left, 'later run')} never started; --name starts one alone`);
        break;
      }
      const claimed = await claimNewRun(store, prepared, settings, project.read.envFiles);
      results.push(await attend(store, claimed));
      if (options.portable) options.onFindings?.(await oversizeIn(claimed, store, project));
    }
    return results;
  }, options.home);
}

async function oversizeIn({ project, resource, options, stored }: ClaimedRun, store: Store, files: Project) {
  const report = new Report();
  const portability = await project.catalogs.get(resource.group)?.portability();
  await portability?.checkRun(resource, options, { identity: stored, history: store.historyOf(stored) }, report);
  const told = await diagnosticsToTell(files, report);
  return told.filter(({ code }) => code.startsWith('portable-')).map((diagnostic) => new Finding(diagnostic));
}

async function attendWith({ signal, onLog, onWarning }: RunOptions, store: Store, run: ClaimedRun): Promise<RunResult> {
  const { name, uid } = run.stored;
  const handle = drive(store, run, {
    onWarning,
    onLines({ label, stream }, lines) {
      if (!onLog) return undefined;
      for (const line of lines.toString().split('\n').slice(0, -1)) onLog({ run: name, step: label, stream, line });
      return undefined;
    },
  });
  const stopListening = signal && onAbort(signal, () => handle.signal({ kind: 'stop' }));
  const history = await handle.finished.finally(stopListening);
  const { phase = 'error', message } = history.root?.outcome ?? {};
  return { name, uid, phase, message, resource: await resourceOf(run.stored, history) };
}
