import { onAbort } from '../system/index.ts';
import { Execution } from './execution.ts';
import type { History, NodeRecord } from './history.ts';
import type { NodeLabel } from './journal.ts';
import type { Mocks } from './mocks.ts';
import { enterNode } from './nodes.ts';
import { Scope, type Body } from './scope.ts';
import type { RunSetup } from './setup.ts';

/** Bounds how much of a quiet run's time a kill can pass off as downtime, which deadlines don't count. */
const HEARTBEAT_MS = 10_000;

export interface RootNode extends NodeLabel {
  /** The run waits for `resume` before anything under its root starts. */
  readonly startsSuspended?: boolean;
  readonly mocks?: Mocks;
  readonly body: Body<unknown>;
}

/**
 * Runs to the end, taking over from whatever the journal holds. If the run halts instead, this rejects with the
 * reason once its pods have stopped.
 */
export async function execute(root: RootNode, setup: RunSetup): Promise<History> {
  const execution = new Execution(setup);
  execution.mocks = root.mocks;
  const { history, halted, ending } = execution;
  if (history.root?.outcome) return history;
  const { podsRunOn } = setup;
  if (history.root) execution.record({ type: 'takeover', at: setup.clock.now(), podsRanOn: podsRunOn });

  let unsubscribe: () => void = () => undefined;
  const body = (node: NodeRecord) => {
    if (root.startsSuspended && history.signals.length + history.generation === 0)
      execution.receive({ kind: 'suspend' });
    unsubscribe = setup.subscribe(history.lastSignalId, (signal, id) => execution.receive(signal, id));
    return root.body(new Scope(execution, node, ending));
  };
  const showLife = () => podsRunOn || execution.record({ type: 'alive', at: setup.clock.now() });
  const heartbeat = setInterval(
    () => setup.clock.now() - (history.lastEventAt ?? 0) >= HEARTBEAT_MS && showLife(),
    HEARTBEAT_MS,
  );
  await Promise.race([
    enterNode(execution, { spec: { ...root, segment: '' }, signal: ending, body }),
    new Promise<void>((resolve) => onAbort(halted, resolve)),
  ]);
  clearInterval(heartbeat);
  unsubscribe();
  if (halted.aborted && history.root && !history.root.outcome) showLife();
  await execution.close();
  if (halted.aborted && !(history.root?.outcome && (await execution.committed()))) throw halted.reason;
  return history;
}
