import { homeFolder, Store, type StoredRun } from '../../store/index.ts';
import { errorMessage } from '../../system/index.ts';
import { printable } from '../../text/index.ts';
import { deleteRun } from './delete.ts';

const EXPIRY_LIMIT_MS = 30_000;

/** Opens the store for the length of `use`, first deleting the runs whose time to live is over. */
export async function withStore<T>(use: (store: Store) => Promise<T> | T, home = homeFolder()): Promise<T> {
  const store = new Store(home);
  try {
    for (const run of store.runs.expired(Date.now())) await expire(store, run);
    return await use(store);
  } finally {
    store.close();
  }
}

/** Whatever goes wrong, the run is tried only once, or every later command would stumble on it too. */
async function expire(store: Store, run: StoredRun): Promise<void> {
  const warn = (what: string) => process.stderr.write(`${printable(`${run.name} expired ${what}`)}\n`);
  try {
    const { left = [] } =
      (await deleteRun(store, run, { force: true, signal: AbortSignal.timeout(EXPIRY_LIMIT_MS) })) ?? {};
    for (const why of left) warn(`and was deleted, but ${why}`);
  } catch (error) {
    store.runs.keepForEver(run);
    warn(`but can't be deleted: ${errorMessage(error)}`);
  }
}
