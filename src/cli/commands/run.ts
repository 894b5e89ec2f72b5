import type { StartRequest } from '../../engine/options.ts';
import { InvalidInput, type Finding } from '../../library/findings.ts';
import { load } from '../../library/load.ts';
import { runEach } from '../../library/run.ts';
import { attend } from '../attend.ts';
import { EXIT } from '../exit-status.ts';
import { whileFetching } from '../fetching.ts';
import type { MachineOptions, SecretOptions } from '../options.ts';
import { mayProceed } from '../terminal/diagnostics.ts';
import { tell } from '../terminal/write.ts';

export async function run(files: string[], options: StartRequest & MachineOptions & SecretOptions): Promise<number> {
  const show = (findings: readonly Finding[]) => mayProceed({ diagnostics: findings.map((one) => one.diagnostic) });
  const interrupted = new AbortController();
  const settings = {
    ...options,
    whileFetching,
    signal: interrupted.signal,
    onFindings: show,
    onWarning: tell,
  };
  try {
    const statuses = await runEach(await load(files, options), settings, async (store, claimed) => {
      const status = await attend(store, claimed, options.output, options);
      if (status === EXIT.interrupted) interrupted.abort();
      return status;
    });
    return Math.max(EXIT.succeeded, ...statuses);
  } catch (error) {
    if (!(error instanceof InvalidInput)) throw error;
    show(error.findings);
    return EXIT.invalid;
  }
}
