import fc from 'fast-check';
import { expect, test } from 'vitest';
import { expandVariables } from './expansion.ts';
import { resolveValues } from './values.ts';

const variables = new Map([
  ['A', '1'],
  ['REF', '$(A)'],
  ['EMPTY', ''],
  ['DOLLAR', '$&'],
]);

test.each([
  ['$(A)-$(A)$(EMPTY)', '1-1'],
  ['$(B)', '$(B)'],
  ['$(REF) $(DOLLAR)', '$(A) $&'],
  ['$$(A) $$$(A) $$$$(A)', '$(A) $1 $$(A)'],
  ['echo $$ $A ${A} $', 'echo $ $A ${A} $'],
  ['$(A $$', '$(A $'],
  ['$(B$(A)) $(kill $$) $()', '$(B$(A)) $(kill $$) $()'],
  ['$(constructor)', '$(constructor)'],
])('%s expands to %s', (text, expanded) => {
  expect(expandVariables(text, variables)).toBe(expanded);
});

test('doubling every dollar protects any text', () => {
  const texts = fc.string({ unit: fc.constantFrom('$', '(', ')', 'A', ' ') });
  fc.assert(fc.property(texts, (text) => expandVariables(text.replaceAll('$', '$$$$'), variables) === text));
});

const outputs = [
  { name: 'text', value: '$(A)' },
  { name: 'list', value: '["a b", "$(A)"]' },
  { name: 'object', value: '{"outputs": [{"name": "x", "values": [{"uri": "u"}]}]}' },
];
const view = {
  pathFor: (path: string) => `/moved${path}`,
  ended: new Map([['s', { name: 's', label: 's', role: 'main', state: 'exited', exitCode: 0, outputs } as const]]),
};
const output = (name: string, more = {}) =>
  ({ kind: 'output', container: 's', output: name, origin: 'f.yaml:1:2', ...more }) as const;

test.each([
  [['$(A) ', output('text'), { kind: 'path', path: '/p' }], ['1 $(A)/moved/p']],
  [
    ['', output('list', { spread: true })],
    ['a b', '$(A)'],
  ],
  [[output('list', { select: [0] }), '!'], ['a b!']],
  [[output('object', { select: ['outputs', { name: 'x' }, 'values'] })], ['[{"uri":"u"}]']],
])('late parts are filled in and not scanned: %j', (value, resolved) => {
  expect(resolveValues([value], view, variables)).toEqual(resolved);
});

test.each([
  [[output('none')], '"s" did not write it'],
  [[output('text', { container: 't' })], '"t" has not run'],
  [[output('text', { select: [0] })], 'what "s" wrote is not JSON'],
  [[output('list', { select: [2] })], 'what "s" wrote has no item 2'],
  [[output('list', { select: ['length'] })], 'what "s" wrote has no "length"'],
  [[output('object', { select: ['constructor'] })], 'what "s" wrote has no "constructor"'],
  [[output('object', { spread: true })], 'its value is not a list'],
  [['x', output('list', { spread: true })], 'a whole list must stand alone'],
])('%j has no value', (value, why) => {
  expect(() => resolveValues([value], view)).toThrow(`f.yaml:1:2 has no value: ${why}`);
});
