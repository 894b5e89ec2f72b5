import { resolve } from 'node:path';
import { claimNewRun, prepareRuns, textsOf, withStore } from '../../engine/index.ts';
import { Report, spanNamed, Text } from '../../manifests/index.ts';
import { attend } from '../attend.ts';
import { EXIT } from '../exit-status.ts';
import { loadProject } from '../inputs.ts';
import type { InputOptions, MachineOptions, Pairs } from '../options.ts';
import { readParameterFile, requireFolder } from '../parameters.ts';
import { warnOfIdleStandIns } from '../remotes.ts';
import { settingsFrom } from '../settings.ts';
import { counted, mayProceed } from '../terminal/diagnostics.ts';

interface RunOptions extends InputOptions, MachineOptions {
  readonly name?: string;
  readonly param?: Pairs;
  readonly parameterFile?: string;
  readonly workspace?: Pairs;
  readonly resource?: Pairs;
  readonly entrypoint?: string;
  readonly gitImage: string;
  /** Set if a project file added to the options: those that came from the command line. */
  readonly typed?: RunOptions;
}

export async function run(files: string[], options: RunOptions): Promise<number> {
  const settings = settingsFrom(options);
  const report = new Report();
  const fromFile = options.parameterFile === undefined ? [] : await readParameterFile(options.parameterFile, report);
  const { typed = options } = options;
  const params = new Map([...(typed.parameterFile === undefined ? [] : fromFile), ...textsOf(typed.param, '-p')]);
  const selection = {
    name: options.name,
    params: new Map([...fromFile, ...textsOf(options.param, '-p'), ...params]),
    required: { params, workspaces: typed.workspace, resources: typed.resource },
    workspaces: new Map([...(options.workspace ?? [])].map(([name, folder]) => [name, resolve(folder)])),
    resources: textsOf(options.resource, '--resource'),
    entrypoint: options.entrypoint === undefined ? undefined : new Text(options.entrypoint, spanNamed('--entrypoint')),
    gitImage: options.gitImage,
  };
  const project = await loadProject(files, options, report, selection);
  const runs = await prepareRuns(project, selection, report);
  for (const [name, folder] of options.workspace ?? []) {
    const wasTyped = typed.workspace?.has(name) ?? false;
    if (!wasTyped && !runs.some(({ program }) => program.takes.workspaces.includes(name))) continue;
    requireFolder(folder, wasTyped ? `-w ${name}` : `the project file's workspace "${name}"`, report);
  }
  warnOfIdleStandIns(project, options, report);
  if (!mayProceed(report)) return EXIT.invalid;

  return withStore(async (store) => {
    let worst: number = EXIT.succeeded;
    for (const [index, prepared] of runs.entries()) {
      const claimed = await claimNewRun(store, prepared, settings, options.secret ?? new Map());
      worst = Math.max(worst, await attend(store, claimed, options.output));
      if (worst !== EXIT.interrupted) continue;
      const left = runs.length - index - 1;
      if (left > 0) process.stderr.write(`${counted(left, 'later run')} never started; --name starts one alone\n`);
      break;
    }
    return worst;
  });
}
