import { expect, test } from 'vitest';
import { formatDiagnostic, Library, mapTexts, parseDocuments, readResources, Report, s, Source } from './index.ts';

const step = s.object(
  { image: s.text, workingDir: s.text, args: s.list(s.text), retries: s.integer, onError: s.oneOf('continue', 'stop') },
  ['image'],
);

function decode(text) {
  const report = new Report();
  const [node] = parseDocuments(new Source('f.yaml', `${text}\n`), report);
  const value = mapTexts(step(node, report, 'a step'), (part) => part.value);
  return { value, told: report.diagnostics.map((diagnostic) => formatDiagnostic(diagnostic)) };
}

test('every fault is told at once, and the rest is still decoded', () => {
  const { value, told } = decode('imgae: alpine\nargs: [a, 1.10]\nretries: two\nonError: contine\nworkingdir: /x');
  expect(value).toMatchObject({ image: 'alpine', args: ['a', '1.1'], workingDir: '/x' });
  expect(told.map((text) => text.split('\n').at(0))).toEqual([
    'f.yaml:1:1: error: unknown field "imgae"',
    'f.yaml:2:11: error: an item of "args" must be text, but YAML reads this as a number',
    'f.yaml:3:10: error: "retries" must be a whole number, but is text',
    'f.yaml:4:10: error: "onError" can\'t be "contine"',
    'f.yaml:5:1: warning: "workingdir" is read as "workingDir"',
  ]);
});

test('a diagnostic shows the line, marks the fault and offers a way out', () => {
  expect(decode('image: x\nargs: [yes]').told).toEqual([
    [
      'f.yaml:2:8: error: an item of "args" must be text, but YAML reads this as true',
      '  2 | args: [yes]',
      '    |        ^^^',
      '  quote it: "yes"',
    ].join('\n'),
  ]);
});

test('an empty field counts as left out', () => {
  expect(decode('image:\nargs:')).toMatchObject({
    value: undefined,
    told: [expect.stringContaining('a step needs "image"')],
  });
});

test("escape codes in a user's text never reach the terminal, and no line of a diagnostic looks like a step's", () => {
  const [told] = decode('image: x\n"\\e[2J\\n[evil]": 1').told;
  expect(told).not.toContain('\x1b');
  expect(told).not.toMatch(/^\[/m);
});

test.each([
  '{apiVersion: v1, kind: Secret, metadata: {nmae: a}, stringData: {k: Tr0ub4dor}}',
  '{"apiVersion": "v1", "kind": "List", "items": [{"kind": "Secret", "apiVersion": "v1", "data": {"k": "Tr0ub4dor"}}, 1]}',
  'kind: Secret\nstringData:\n  k: *Tr0ub4dor',
  'items:\n- kind: Secret\n  stringData: {k: !Tr0ub4dor }',
])("a diagnostic never quotes a Secret's value: %s", (text) => {
  const report = new Report();
  readResources({ source: new Source('f', `${text}\n`), discovered: false }, report);
  expect(report.diagnostics.map((diagnostic) => formatDiagnostic(diagnostic))).toEqual([
    expect.not.stringContaining('Tr0ub4dor'),
  ]);
});

test("a folder may hold other tools' files, whatever their syntax", () => {
  const report = new Report();
  for (const text of ['{\n // why\n "strict": true\n}\n', 'bucket: !Ref Name\n']) {
    expect(readResources({ source: new Source('f', text), discovered: true }, report)).toEqual([]);
  }
  expect(report.diagnostics).toEqual([]);
});

const config = (name, value, namespace = 'null') =>
  `apiVersion: v1\nkind: ConfigMap\nmetadata: {name: ${name}, namespace: ${namespace}}\ndata: {k: ${value}}\n`;

function lookUp(files) {
  const report = new Report();
  const resources = files.flatMap((text, index) =>
    readResources({ source: new Source(`${index}`, text), discovered: false }, report),
  );
  const asker = resources.find(({ name }) => name.value === 'asker');
  const found = new Library(resources).find({ group: '', kind: 'ConfigMap', name: 'c' }, asker, report);
  return report.errorCount > 0 ? report.diagnostics[0].message : found?.node.source.name;
}

test.each([
  ['its own namespace', [config('c', 'a', 'other'), config('c', 'b', 'ci'), config('asker', 'a', 'ci')], '1'],
  ['no other namespace', [config('c', 'a', 'other'), config('asker', 'a', 'ci')], undefined],
  ['its own file', [config('c', 'a'), `${config('c', 'b')}---\n${config('asker', 'a')}`], '1'],
  ['either of two copies', [config('c', 'a'), config('c', 'a'), config('asker', 'a')], '0'],
  [
    'neither of two that differ',
    [config('c', 'a'), config('c', 'b'), config('asker', 'a')],
    'ConfigMap "c" is defined twice, differently',
  ],
])('a reference finds %s', (_, files, expected) => {
  expect(lookUp(files)).toBe(expected);
});
