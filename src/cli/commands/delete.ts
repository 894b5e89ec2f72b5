import { deleteRun, findRun, UsageError, withStore } from '../../engine/index.ts';
import { EXIT } from '../exit-status.ts';

export function deleteRuns(references: string[], { all = false }: { readonly all?: boolean }): Promise<number> {
  if (all === references.length > 0) throw new UsageError('either name the runs to delete, or pass --all');
  return withStore(async (store) => {
    const runs = all ? store.runs.newest() : references.map((reference) => findRun(store, reference));
    let status: number = EXIT.succeeded;
    for (const run of runs) {
      if (await deleteRun(store, run)) {
        process.stdout.write(`${run.name} deleted\n`);
        continue;
      }
      process.stderr.write(`${run.name} is still running; end it first with: windlass stop ${run.name}\n`);
      if (!all) status = EXIT.invalid;
    }
    return status;
  });
}
