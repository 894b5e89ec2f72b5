import { History } from '../../kernel/index.ts';
import type { KubeClient, KubeObject } from '../../kubernetes/index.ts';
import { readJournal, type StoredJournal } from './segments.ts';

export function historyOf({ commits }: StoredJournal): History {
  return new History(commits.flatMap(({ events }) => events));
}

/** All that a run has committed. It has no root if windlass never started the run. */
export async function readHistory(
  client: KubeClient,
  run: Pick<KubeObject, 'metadata'>,
  signal?: AbortSignal,
): Promise<History> {
  return historyOf(await readJournal(client, run, signal));
}
