import type { Store, StoredRun } from '../../store/index.ts';
import { tell } from './write.ts';

export function tellUnfinished(store: Store, run: StoredRun): void {
  tell(`${run.name} is unfinished; carry on with: windlass resume ${store.runs.referenceTo(run)}`);
}
