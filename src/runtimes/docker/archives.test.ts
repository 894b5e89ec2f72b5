import { execFileSync } from 'node:child_process';
import { readFileSync, statSync } from 'node:fs';
import { expect, test } from 'vitest';
import { testFolder } from '../../../test/support/pods.ts';
import { tarOf } from './archives.ts';

test('tar unpacks what is sent to a container, with its modes and however long its names', async () => {
  const [folder, name] = [testFolder(), 'n'.repeat(200)];
  const input = await tarOf([
    { path: name, mode: 0o750 },
    { path: `${name}/key`, mode: 0o600, content: Buffer.from('hush') },
  ]);
  execFileSync('tar', ['-xpf', '-', '-C', folder], { input });
  expect([name, `${name}/key`].map((path) => statSync(`${folder}/${path}`).mode)).toEqual([0o40750, 0o100600]);
  expect(readFileSync(`${folder}/${name}/key`, 'utf8')).toBe('hush');
});
