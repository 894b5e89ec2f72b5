/** The kubelet takes this long to start a pod's containers when all goes well. */
const QUICKEST_MS = 700;
/** Between the tries at a pod that starts alone. */
const APART_MS = 90;
const LONGEST_MS = 5000;

/**
 * When to try a new pod's agent. The node can reach it a second or more before the pod's status says so, but each try
 * costs the API server a connection. So the tries begin a little before the run's last pod would have answered, and
 * are rarer the more pods start together.
 */
export class Knocking {
  #lastMs = QUICKEST_MS;
  #waiting = 0;

  /** Waits with `pause` for the next try, `elapsedMs` after the pod got its node. */
  async wait(elapsedMs: number, isFirst: boolean, pause: (ms: number) => Promise<void>): Promise<void> {
    this.#waiting++;
    const ms = isFirst ? 0.7 * this.#lastMs - elapsedMs : Math.max(APART_MS * this.#waiting ** 1.5, elapsedMs / 10);
    await pause(Math.min(ms, LONGEST_MS)).finally(() => this.#waiting--);
  }

  answeredAfter(elapsedMs: number): void {
    this.#lastMs = Math.max(QUICKEST_MS, elapsedMs);
  }
}
