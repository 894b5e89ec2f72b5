import type { LockTable } from '../engine/lock-table.ts';
import { CONFIG_MAPS, type ConfigObject } from '../kubernetes/index.ts';
import { errorMessage, pause } from '../system/index.ts';
import type { Term } from './settings.ts';

const PERIOD_MS = 5000;

/** Operators throttle and pause work by editing a semaphore's ConfigMap, so it is read again while anyone waits for it. */
export async function followSemaphoreSizes({ client, signal, log }: Term, locks: LockTable): Promise<void> {
  for (await pause(PERIOD_MS, signal); !signal.aborted; await pause(PERIOD_MS, signal)) {
    for (const lock of locks.awaitedAtHome()) {
      const [namespace, kind, name = '', key = ''] = lock.split('/');
      if (kind !== 'ConfigMap') continue;
      try {
        const size = (await client.resources<ConfigObject>(CONFIG_MAPS, namespace).find(name, { signal }))?.data?.[key];
        if (typeof size === 'string' && /^\s*\d+\s*$/.test(size)) locks.resize(lock, Number(size));
      } catch (error) {
        if (!signal.aborted) log.warn({ lock, error: errorMessage(error) }, "a semaphore's size could not be read");
      }
    }
  }
}
