import type { MemoCache } from '../kernel/index.ts';
import type { Database } from './database.ts';

export function openMemoCache(database: Database): MemoCache {
  return {
    async get(cache, key) {
      const query = 'SELECT value, stored_at AS storedAt FROM memo WHERE cache = ? AND key = ?';
      const row = database.get<{ value: string; storedAt: number }>(query, cache, key);
      return row && { value: JSON.parse(row.value) as unknown, storedAt: row.storedAt };
    },
    async put(cache, key, value) {
      database.run('INSERT OR REPLACE INTO memo VALUES (?, ?, ?, ?)', cache, key, JSON.stringify(value), Date.now());
    },
  };
}
