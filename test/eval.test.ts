import { expect, test } from 'vitest';
import { project } from './support/windlass.ts';

const evaluate = (...args: string[]) => project().windlass('eval', ...args);

test('prints the text that a tag would leave', async () => {
  const result = await evaluate('{{= split(inputs.parameters.pair, "=") }}', '-p', 'inputs.parameters.pair=a=b');
  expect(result).toMatchObject({ code: 0, stdout: '["a","b"]\n', stderr: '' });
});

test('puts a caret under a fault, and shows the way out', async () => {
  const { code, stdout, stderr } = await evaluate("'🚢' +\n  'é' + uper(item)", '-p', 'item=x');
  expect([code, stdout]).toEqual([2, '']);
  expect(stderr.split('\n')).toEqual([
    'expression:2:9: error: there is no function uper',
    "    'é' + uper(item)",
    '          ^^^^',
    '  did you mean upper?',
    '',
  ]);
});

test('a warning does not stop it', async () => {
  const result = await evaluate("item | sprig.default('d')", '-p', 'item=x');
  expect(result).toMatchObject({ code: 0, stdout: 'd\n', stderr: expect.stringContaining("sprig.default('d', item)") });
});

test('--when selects the other language', async () => {
  expect(await evaluate('--when', 'heads != tails')).toMatchObject({ code: 0, stdout: 'true\n' });
});

test.each([[[]], [['1', '-p', 'item']], [['1', '--batch']]])('refuses the arguments %j', async (args) => {
  expect(await evaluate(...args)).toMatchObject({ code: 2, stdout: '', stderr: expect.stringMatching(/^error: /) });
});

test('--batch answers every line, good or bad', async () => {
  const input = [
    '{"expr": "a.b + \'\u2028\'", "env": {"a.b": "x"}}',
    '{"expr": "a == a", "kind": "when"}',
    '{"expr": "1 +"}',
    'not json',
    '[]',
  ].join('\n');
  const { code, stdout } = await project().start(['eval', '--batch'], { input }).ended;
  const error = { error: expect.any(String) };
  expect(code).toBe(0);
  expect(
    stdout
      .trimEnd()
      .split('\n')
      .map((line) => JSON.parse(line)),
  ).toEqual([{ text: 'x\u2028' }, { text: 'true' }, error, error, error]);
});

test('a variable that was given by its last word is asked for in full', async () => {
  const result = await evaluate('inputs.parameters.x', '-p', 'x=1');
  expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining('-p inputs.parameters.x=…') });
});
