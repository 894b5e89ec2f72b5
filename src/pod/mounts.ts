import { isWithin } from '../system/index.ts';
import type { BindMount } from './runtime.ts';

/** The mount that shows at a path of the container, going by the path's text. */
export function mountAt(mounts: readonly BindMount[], path: string): BindMount | undefined {
  return mounts.findLast(({ target }) => isWithin(target, path));
}
