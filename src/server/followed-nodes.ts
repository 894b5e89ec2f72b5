import type { History } from '../kernel/index.ts';
import type { LogQuery } from './backend.ts';

/** Whether the nodes that a query names can print no more. A query that names none follows the run. */
export function haveEnded({ nodes }: History, keys: LogQuery['nodes']): boolean {
  return keys !== undefined && [...keys].every((key) => nodes.get(key)?.outcome);
}
