// The agent: the program in each Kubernetes pod that runs the pod driver there, over containers whose first process is
// a shim. It does nothing with the cluster's API, and needs no rights. The engine comes to it.
import { existsSync, readdirSync } from 'node:fs';
import type { Writable } from 'node:stream';
import { FORSAKEN_CODE, GATE } from '../runtimes/kubernetes/layout.ts';
import { PROTOCOL, send, type Answer, type Order, type Transfer } from '../runtimes/kubernetes/protocol.ts';
import { openDoor } from './door.ts';
import { Outbox } from './outbox.ts';
import type { ShimPlace } from './shim-script.ts';
import { Shim } from './shim.ts';
import { work } from './work.ts';

export interface AgentFolders {
  readonly agent: string;
  readonly steps: string;
  readonly volumes: string;
  /** How the container with this index sees its own. */
  readonly placeOf: (index: number) => ShimPlace;
}

/** How long the result of a pod that is being deleted waits for the engine. */
const LAST_CALL_MS = 2000;
const FORSAKEN_AFTER_SECONDS = 30;

/** Resolves with the agent's exit code. `terminated` is aborted when the kubelet ends the pod. */
export function serve(folders: AgentFolders, isGated: boolean, terminated: AbortSignal): Promise<number> {
  const shims = readdirSync(folders.steps).map(
    (_, index) => new Shim(`${folders.steps}/${index}`, folders.placeOf(index)),
  );
  const outbox = new Outbox();
  const [stop, hurry] = [new AbortController(), new AbortController()];
  const questions = new Map<number, (answer: Answer) => void>();
  const ask = (transfer: Transfer) => new Promise<Answer>((resolve) => questions.set(outbox.add(transfer), resolve));
  const place = { folder: folders.agent, volumesFolder: folders.volumes, shims, outbox, ask };
  let working: Promise<void> | undefined;

  return new Promise((exit, fail) => {
    const exitWhenDone = async (): Promise<void> => {
      await Promise.all(shims.map((shim) => shim.flushed()));
      exit(0);
    };
    const obey = (order: Order, engine: Writable): void => {
      switch (order.type) {
        case 'resume':
          return outbox.resume(engine, order.after);
        case 'assign':
          working ??= work(order.assignment, { ...place, signal: stop.signal, hurry: hurry.signal }).catch(fail);
          return;
        case 'ack':
          return outbox.acknowledge(order.upTo);
        case 'stop':
          return stop.abort();
        case 'hurry':
          return hurry.abort();
        case 'gone':
          return shims[order.index]?.lost(order.why);
        case 'answer':
          outbox.withdraw(order.to);
          return questions.get(order.to)?.(order);
        case 'release':
          return void exitWhenDone();
      }
    };
    const door = openDoor(folders.agent, {
      greet: (engine) => send(engine, { type: 'hello', protocol: PROTOCOL, isAssigned: working !== undefined }),
      obey,
    });
    terminated.addEventListener('abort', () => {
      stop.abort();
      if (working) void working.then(() => setTimeout(exit, LAST_CALL_MS, 0));
      else exit(0);
    });
    if (isGated) whenForsaken(`${folders.agent}/${GATE}`, door.hasVisitor, () => exit(FORSAKEN_CODE));
  });
}

/** While the gate is shut, the kubelet can't even delete the pod. Nothing has run yet, so an engine can make another. */
function whenForsaken(gate: string, hasVisitor: () => boolean, giveUp: () => void): void {
  let seconds = 0;
  const timer = setInterval(() => {
    seconds = hasVisitor() ? 0 : seconds + 1;
    if (existsSync(gate)) clearInterval(timer);
    else if (seconds >= FORSAKEN_AFTER_SECONDS) giveUp();
  }, 1000);
}
