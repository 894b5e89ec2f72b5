import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['src/**/*.test.ts', 'test/**/*.test.ts'],
    setupFiles: ['test/support/seed.ts', 'test/docker/engine.ts'],
    // Only a guard against a hang: speed is the benchmarks' business.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
