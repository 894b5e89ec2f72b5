/**
 * Holds back new decisions until replay has re-entered every node that had started. Answering from the journal
 * takes only microtasks, so that is one turn of the event loop, unless a daemon has to come up again first.
 */
export class ReplayBarrier {
  readonly passed: Promise<void>;
  #pass: () => void = () => undefined;
  #holds = 0;
  #open = false;

  constructor() {
    this.passed = new Promise((resolve) => (this.#pass = resolve));
    this.hold()();
  }

  get open(): boolean {
    return this.#open;
  }

  /** Keeps the barrier shut until a turn after the returned function is first called. */
  hold(): () => void {
    let held = true;
    this.#holds++;
    return () => {
      if (!held) return;
      held = false;
      setImmediate(() => {
        if (--this.#holds > 0) return;
        this.#open = true;
        this.#pass();
      });
    };
  }
}
