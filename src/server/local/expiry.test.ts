import { expect, onTestFinished, test } from 'vitest';
import { scratchFolder } from '../../../test/support/windlass.ts';
import { ROOT_KEY } from '../../kernel/index.ts';
import { Store } from '../../store/index.ts';
import { expireRuns } from './expiry.ts';

const NO_INPUT = { launch: {}, sources: [] };

test('a run that is retried while others are being deleted is spared', async () => {
  const store = new Store(scratchFolder());
  onTestFinished(() => store.close());
  for (const [at, uid] of ['first', 'retried', 'last'].entries()) {
    const run = store.runs.add({ uid, name: uid, namespace: 'n', dialect: 'd', kind: 'K', createdAt: 0 }, NO_INPUT);
    await store
      .journalOf(run, { failed: 0 })
      .append([{ type: 'end', key: ROOT_KEY, at, outcome: { phase: 'failed' } }]);
  }
  const runs = {
    async delete({ uid }) {
      await Promise.resolve();
      if (uid === 'first') store.reopen(store.runs.find('retried')!, [], NO_INPUT);
      store.runs.remove(store.runs.find(uid)!);
    },
  };
  onTestFinished(expireRuns(store, runs, console));
  await expect.poll(() => store.runs.find('last')).toBeUndefined();
  expect(store.runs.newest().map(({ uid }) => uid)).toEqual(['retried']);
});
