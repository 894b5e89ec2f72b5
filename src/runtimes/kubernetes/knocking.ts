/** The kubelet takes this long to start a pod's containers when all goes well. */
const QUICKEST_MS = 700;

/**
 * When to try a new pod's agent. The node can reach it a second or more before the pod's status says so, but each try
 * costs the API server a connection. So the tries begin a little before the run's last pod would have answered.
 */
export class Knocking {
  #lastMs = QUICKEST_MS;

  /** How long to wait for the next try, `elapsedMs` after the pod got its node. */
  waitMs(elapsedMs: number, isFirst: boolean): number {
    return isFirst ? Math.min(0.7 * this.#lastMs, 5000) - elapsedMs : Math.min(Math.max(80, elapsedMs / 10), 5000);
  }

  answeredAfter(elapsedMs: number): void {
    this.#lastMs = Math.max(QUICKEST_MS, elapsedMs);
  }
}
