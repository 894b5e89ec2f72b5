import { basename, dirname } from 'node:path';
import { expect, test } from 'vitest';
import { spawnErrorCode } from './exit-codes.ts';

test.each([
  ['no-such-program', 'ENOENT'],
  [basename(process.execPath), 'EACCES'],
  ['./no-such-program', 'EACCES'],
])('a refusal to start %s means %s', (program, code) => {
  const error = Object.assign(new Error('spawn EACCES'), { code: 'EACCES' });
  expect(spawnErrorCode(error, program, { PATH: `/closed:${dirname(process.execPath)}` })).toBe(code);
});
