import { withAllBelow, type NodeRecord } from '../../kernel/index.ts';
import type { LogChunk, LogQuery, RunBackend, RunSummary } from '../backend.ts';

/** Lines of a node that a retry has dropped belong to no node, however long one waits. */
const CATCH_UP_MS = 50;

/** What a node and all inside it have printed, including nodes that start while it is followed. */
export async function* logsUnder(
  runs: RunBackend,
  run: RunSummary,
  node: NodeRecord,
  query: Omit<LogQuery, 'nodes'>,
  signal: AbortSignal,
): AsyncGenerator<LogChunk> {
  const mayGrow = node.parent && query.follow && !node.outcome && !node.containers && !node.pod;
  if (!mayGrow) {
    const keys = node.parent && new Set([...withAllBelow([node])].map(({ key }) => key));
    yield* runs.logs(run, { ...query, nodes: keys }, signal);
    return;
  }

  const open = await runs.open(run);
  for await (const chunk of runs.logs(run, query, signal)) {
    // A node is in the journal before it prints, but may be newer than the last look.
    if (!open.history.nodes.has(chunk.key))
      await open.advance(AbortSignal.any([signal, AbortSignal.timeout(CATCH_UP_MS)]));
    let at = open.history.nodes.get(chunk.key);
    while (at && at.key !== node.key) at = at.parent;
    if (at) yield chunk;
  }
}
