import { expect, test } from 'vitest';
import { RULES } from './rules.ts';

test('the reference page lists every rule; "vitest -u" rewrites it', async () => {
  const items = Object.entries(RULES).map(([code, meaning]) => `- \`${code}\`: ${meaning}.\n`);
  const opening =
    'Every finding has one of these codes. They are stable, and [a comment](lint.md#silencing-a-finding) can name them.';
  await expect(`# Rules\n\n${opening}\n\n${items.join('')}`).toMatchFileSnapshot('../../docs/rules.md');
});
