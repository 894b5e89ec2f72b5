import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['src/**/*.test.ts', 'web/**/*.test.ts', 'test/**/*.test.ts'],
    setupFiles: ['test/support/seed.ts', 'test/docker/engine.ts'],
    reporters: ['./test/support/skip-reporter.ts', 'default'],
    // Most tests wait for processes, so even a small machine has room for several files at once.
    maxWorkers: Math.max(3, availableParallelism() - 1),
    // Only a guard against a hang: speed is the benchmarks' business.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
