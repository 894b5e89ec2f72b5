export interface Clock {
  now(): number;
  /** Returns how to cancel. */
  at(time: number, callback: () => void): () => void;
}

// Short enough for `setTimeout`, and for noticing soon that a laptop has slept past the time.
const LONGEST_WAIT_MS = 10_000;

export const systemClock: Clock = {
  now: () => Date.now(),
  at(time, callback) {
    const wait = (): NodeJS.Timeout =>
      setTimeout(
        () => {
          if (Date.now() >= time) callback();
          else timer = wait();
        },
        Math.max(0, Math.min(time - Date.now(), LONGEST_WAIT_MS)),
      );
    let timer = wait();
    return () => clearTimeout(timer);
  },
};
