import { execFile, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { serving, TOKEN } from '../support/server.ts';

const python = process.env.WINDLASS_TEST_PYTHON ?? 'python3';

test('Hera creates, waits for, lints and schedules workflows and templates', async ({ skip }) => {
  skip(
    spawnSync(python, ['-I', '-c', 'import hera']).status !== 0,
    'set WINDLASS_TEST_PYTHON to a Python that has Hera',
  );
  const { url } = await serving();
  const script = join(import.meta.dirname, 'with-hera.py');
  const { stdout } = await promisify(execFile)(python, ['-I', script, url, TOKEN], {
    env: { ...process.env, no_proxy: '127.0.0.1' },
  });
  expect(stdout).toBe('log: through\nall well\n');
});
