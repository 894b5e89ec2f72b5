import { Init, setUpError } from './init.ts';
import { Lane, type LaneEvent } from './lane.ts';
import type { Storage } from './storage.ts';

/** Hands out inits. A lane whose container has ended starts its next init at once, so that is done before it is needed. */
export class InitPool {
  readonly #storage: Storage;
  readonly #holderPid: number | undefined;
  readonly #lanes = new Set<Lane>();
  readonly #waiting: Init[] = [];
  #early: Promise<Init | undefined> | undefined;
  #isClosed = false;

  /** `holderPid` has the network of the pod that this pool is for. Pods on the machine's network share one pool. */
  constructor(storage: Storage, holderPid?: number) {
    this.#storage = storage;
    this.#holderPid = holderPid;
  }

  /** Starts the first lane while other things are made ready. If that fails, `take` will meet the cause and tell it. */
  startEarly(): void {
    if (this.#lanes.size === 0 && !this.#isClosed) this.#early = this.#openLane().catch(() => undefined);
  }

  async take(): Promise<Init> {
    for (let init = this.#waiting.shift(); init; init = this.#waiting.shift()) if (init.isAlive) return init;
    const early = this.#early;
    this.#early = undefined;
    const init = early && (await early);
    return init?.isAlive ? init : this.#openLane();
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await Promise.all([...this.#lanes].map((lane) => lane.close()));
  }

  async #openLane(): Promise<Init> {
    const lane = new Lane(this.#storage.newPath('lane'), this.#holderPid);
    this.#lanes.add(lane);
    const event = await new Promise<LaneEvent>((resolve) => (lane.onEvent = resolve));
    if (event.kind !== 'open') throw setUpError(event);
    return this.#nextTurn(lane);
  }

  #nextTurn(lane: Lane): Init {
    const init = new Init(lane);
    const retire = () => lane.close().then(() => void this.#lanes.delete(lane));
    // If another turn can't be had now, `take` will meet the cause and tell it.
    init.finished
      .then((isSound) => (isSound && !this.#isClosed ? void this.#waiting.push(this.#nextTurn(lane)) : retire()))
      .catch(retire);
    return init;
  }
}
