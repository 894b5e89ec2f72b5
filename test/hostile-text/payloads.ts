// Text that would do something if it were taken for a path, a command or an escape code. At worst it touches a canary.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { scratchFolder } from '../support/windlass.ts';

/** Clears the screen, sets the title, rings, returns, and turns the text around. */
export const ESCAPE_CODES = 'a\x1b[2J\x1b]0;t\x07\x9b2J\r\b\u202eb\u2066';
export const ACTS_ON_A_TERMINAL = /[^\P{Cc}\t\n]|[\u202a-\u202e\u2066-\u2069]/u;
export const UNTOUCHED = 'the canary sings';

export function canary() {
  const folder = join(scratchFolder(), 'cage');
  mkdirSync(folder);
  writeFileSync(join(folder, 'canary'), UNTOUCHED);
  const touch = `touch ${folder}/touched`;
  return {
    payloads: {
      'a way up to a file': `${'../'.repeat(12)}${folder.slice(1)}/canary`,
      'a way up to a new name': `a/${'../'.repeat(12)}${folder.slice(1)}/new`,
      'an absolute path': `${folder}/new`,
      'two dots': '..',
      'shell syntax': `a'$(${touch})'"\`${touch}\`";${touch}\n${touch} #\\`,
      'an option, separators and patterns': '-a b,ro:c=d\\040%s%2f*?[e]$&',
      'escape codes': ESCAPE_CODES,
      'a NUL': 'a\0b',
      'a long name': 'x'.repeat(5000),
      'a prototype': '__proto__',
    },
    expectUntouched: () => {
      expect(readdirSync(folder)).toEqual(['canary']);
      expect(readFileSync(join(folder, 'canary'), 'utf8')).toBe(UNTOUCHED);
    },
  };
}
