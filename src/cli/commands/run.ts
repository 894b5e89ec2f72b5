import type { StartRequest } from '../../engine/options.ts';
import { InvalidInput, type Finding } from '../../library/findings.ts';
import { load } from '../../library/load.ts';
import { run as runProject } from '../../library/run.ts';
import { attend } from '../attend.ts';
import { EXIT } from '../exit-status.ts';
import { whileFetching } from '../fetching.ts';
import type { MachineOptions, SecretOptions } from '../options.ts';
import { mayProceed } from '../terminal/diagnostics.ts';

export async function run(files: string[], options: StartRequest & MachineOptions & SecretOptions): Promise<number> {
  const show = (findings: readonly Finding[]) => mayProceed({ diagnostics: findings.map((one) => one.diagnostic) });
  const interrupted = new AbortController();
  let worst: number = EXIT.succeeded;
  try {
    await runProject(await load(files, options), {
      ...options,
      whileFetching,
      signal: interrupted.signal,
      onFindings: show,
      onWarning: (message) => process.stderr.write(`${message}\n`),
      async attend(store, claimed) {
        worst = Math.max(worst, await attend(store, claimed, options.output, options));
        if (worst === EXIT.interrupted) interrupted.abort();
        return undefined;
      },
    });
    return worst;
  } catch (error) {
    if (!(error instanceof InvalidInput)) throw error;
    show(error.findings);
    return EXIT.invalid;
  }
}
