import { inspect, readFiles, selectionFrom } from '../../engine/input/request.ts';
import { prepareRuns } from '../../engine/input/selection.ts';
import type { LoadOptions, StartRequest } from '../../engine/options.ts';
import { Report } from '../../manifests/index.ts';
import { plainPod } from '../../runtimes/kubernetes/spec/plain-pod.ts';
import { podsOf } from '../../testing/index.ts';
import { printableLines } from '../../text/index.ts';
import { EXIT } from '../exit-status.ts';
import { whileFetching } from '../fetching.ts';
import type { OutputFormat } from '../options.ts';
import { printData } from '../terminal/data.ts';
import { mayProceed } from '../terminal/diagnostics.ts';
import { tell } from '../terminal/write.ts';

interface RenderOptions extends StartRequest, LoadOptions {
  readonly output: OutputFormat;
}

export async function render(files: string[], options: RenderOptions): Promise<number> {
  const report = new Report();
  const resources = await readFiles(files, options, report);
  // What a project file sets up for this machine would hide the pods that a cluster gets.
  const { output, workspace } = options.typed ?? options;
  const selection = await selectionFrom({ ...options, workspace, projectMocks: undefined, runtime: 'mock' }, report);
  const project = await inspect(resources, { ...options, whileFetching }, report, selection, 'any');
  const runs = await prepareRuns(project, selection, report);
  if (!mayProceed(report, { onlyErrors: true })) return EXIT.invalid;

  let status: number = EXIT.succeeded;
  for (const run of runs) {
    const { plans, skipped, fault } = await podsOf(run);
    for (const plan of plans) await printData(await plainPod(plan, run.resource.namespace ?? 'default'), output);
    if (skipped.length > 0)
      tell(`No pod for what was skipped: ${skipped.join(', ')}. -p and --mock choose other branches.`);
    if (fault === undefined) continue;
    process.stderr.write(
      `${printableLines(fault)}\nThe run would not succeed, so there may be more pods than these.\n`,
    );
    status = EXIT.failed;
  }
  return status;
}
