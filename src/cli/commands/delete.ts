import { deleteRun, findRun, UsageError, withStore } from '../../engine/index.ts';
import { EXIT } from '../exit-status.ts';
import { secretSourcesOf, type SecretOptions } from '../options.ts';
import { print, tell } from '../terminal/write.ts';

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
      for (const why of outcome?.left ?? []) tell(why);
      if (outcome?.deleted) {
        print(`${run.name} deleted${outcome.left.length > 0 ? ', but not those artifacts' : ''}`);
      } else if (outcome) {
        tell(`${run.name} is kept, so that you can try again; --force deletes it and leaves those`);
        status = Math.max(status, EXIT.failed);
      } else {
        tell(`${run.name} is still running; end it first with: windlass stop ${store.runs.referenceTo(run)}`);
        if (!all) status = EXIT.invalid;
      }
    }
    return status;
  });
}
