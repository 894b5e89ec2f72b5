import { deleteRun, findRun, UsageError, withStore } from '../../engine/index.ts';
import { printable } from '../../manifests/index.ts';
import { EXIT } from '../exit-status.ts';
import { secretSourcesOf, type SecretOptions } from '../options.ts';

interface DeleteOptions extends SecretOptions {
  readonly all?: boolean;
  readonly force?: boolean;
}

export function deleteRuns(references: string[], options: DeleteOptions): Promise<number> {
  const { all = false, force } = options;
  if (all === references.length > 0) throw new UsageError('either name the runs to delete, or pass --all');
  return withStore(async (store) => {
    const runs = all ? store.runs.newest() : references.map((reference) => findRun(store, reference));
    let status: number = EXIT.succeeded;
    for (const run of runs) {
      const outcome = await deleteRun(store, run, { secrets: secretSourcesOf(options), force });
      for (const why of outcome?.left ?? []) process.stderr.write(`${printable(why)}\n`);
      if (outcome?.deleted) {
        process.stdout.write(`${run.name} deleted${outcome.left.length > 0 ? ', but not those artifacts' : ''}\n`);
      } else if (outcome) {
        process.stderr.write(`${run.name} is kept, so that you can try again; --force deletes it and leaves those\n`);
        status = Math.max(status, EXIT.failed);
      } else {
        process.stderr.write(`${run.name} is still running; end it first with: windlass stop ${run.name}\n`);
        if (!all) status = EXIT.invalid;
      }
    }
    return status;
  });
}
