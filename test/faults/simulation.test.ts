import { expect, test } from 'vitest';
import { attempt, trialOf } from './trial.ts';

// SEEDS=10000 tries that many, from SEED on.
const [first, count] = [Number(process.env.SEED ?? 1), Number(process.env.SEEDS ?? 100)];

test(
  `crashes change no outcome, repeat no finished step and leak no lock, in ${count} seeds`,
  { timeout: 120_000 + count * 1000 },
  async () => {
    const total = { runs: 0, compared: 0, crashes: 0, lockWaits: 0, steps: 0 };
    for (let seed = first; seed < first + count; seed++) {
      const happened = await attempt(seed).catch((error) => {
        error.message = `SEED=${seed} SEEDS=1 repeats this: ${error.message}\n${JSON.stringify(trialOf(seed).content)}`;
        throw error;
      });
      for (const name of Object.keys(total)) total[name] += happened[name];
    }
    if (process.env.SEEDS) console.log(total);
    else expect(Math.min(...Object.values(total))).toBeGreaterThan(0);
  },
);
