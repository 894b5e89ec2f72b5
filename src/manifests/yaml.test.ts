import fc from 'fast-check';
import { dump } from 'js-yaml';
import { describe, expect, test } from 'vitest';
import { formatDiagnostic, nodeAt, parseDocuments, placeOf, Report, s, Source, toJson } from './index.ts';

function parse(text) {
  const report = new Report();
  const nodes = parseDocuments(new Source('f.yaml', text.endsWith('\n') ? text : `${text}\n`), report);
  const told = report.diagnostics.map(({ span, severity, message }) => `${placeOf(span)} ${severity}: ${message}`);
  return {
    nodes,
    report,
    told,
    get values() {
      return nodes.map((node) => toJson(node));
    },
  };
}

describe('scalars are typed as Kubernetes types them', () => {
  test.each([
    ['yes', true],
    ['Off', false],
    ['y', true],
    ['~', null],
    ['', null],
    ['0644', 420],
    ['0o644', 420],
    ['0x1F', 31],
    ['0b11', 3],
    ['08', 8],
    ['1e3', 1000],
    ['1_000', 1000],
    ['1.10', 1.1],
    ['-.5', -0.5],
    ['+7', 7],
    ['.', '.'],
    ['1:30', '1:30'],
    ['2024-01-15', '2024-01-15'],
    ['1.2.3', '1.2.3'],
    ['"yes"', 'yes'],
    ['!!str 12', '12'],
    ['!!int "12"', 12],
    ['yEs', 'yEs'],
    ['1e999', '1e999'],
    ['&a 5', 5],
    ['!!binary aGk=', 'hi'],
  ])('%s', (written, value) => {
    expect(parse(`key: ${written}\nlist:\n- ${written}`).values).toEqual([{ key: value, list: [value] }]);
  });

  test('an integer past 2^53 keeps its digits as text', () => {
    expect(nodeAt(parse('id: 9007199254740993').nodes[0], 'id')).toMatchObject({ text: '9007199254740993' });
  });
});

describe('structure', () => {
  test.each([
    ['{a, b: , c: 1}', { a: null, b: null, c: 1 }],
    ['[a: 1, b, {c: 2}]', [{ a: 1 }, 'b', { c: 2 }]],
    ['-\n- - a\n-\n- b', [null, ['a'], null, 'b']],
    ['? a\n: 1\n? b', { a: 1, b: null }],
    ['a: &x {b: 1}\nc: *x\nd:\n  - *x', { a: { b: 1 }, c: { b: 1 }, d: [{ b: 1 }] }],
    ['a: &x 010\nb:\n- *x\nc: &n\nd: *n', { a: 8, b: [8], c: null, d: null }],
    ['- &k a: 1\n- *k : 2', [{ a: 1 }, { a: 2 }]],
    [
      'a: &a {x: 1, z: 1}\nb: &b {x: 2, w: 2}\nc: {<<: [*a, *b], z: 3}',
      expect.objectContaining({ c: { x: 1, z: 3, w: 2 } }),
    ],
    ['"<<": {a: 1}', { '<<': { a: 1 } }],
    ['a: # why\n  # more\n  b', { a: 'b' }],
    ['constructor: 1\n__proto__: 2', JSON.parse('{"constructor": 1, "__proto__": 2}')],
  ])('%j', (text, value) => {
    expect(parse(text)).toMatchObject({ told: [], values: [value] });
  });

  test('the later of two equal keys wins, with a warning', () => {
    expect(parse('a: 1\na: 2')).toMatchObject({
      values: [{ a: 2 }],
      told: [expect.stringMatching(/^f.yaml:2:1 warning/)],
    });
  });

  test('whatever js-yaml writes is read back', () => {
    const layouts = fc.record({ flowLevel: fc.integer({ min: -1, max: 2 }), lineWidth: fc.constantFrom(20, -1) });
    const word = fc.oneof(
      fc.stringMatching(/^k(?:[a-z #'"\n{}*&-]|: ){0,30}$/),
      fc.integer(),
      fc.boolean(),
      fc.constant(null),
    );
    const { tree } = fc.letrec((tie) => ({
      tree: fc.oneof(
        { maxDepth: 4 },
        word,
        fc.array(tie('tree')),
        fc.dictionary(fc.stringMatching(/^k[a-z ]{0,5}$/), tie('tree')),
      ),
    }));
    fc.assert(
      fc.property(tree, layouts, (value, layout) => {
        expect(parse(dump({ value }, layout))).toMatchObject({ told: [], values: [{ value }] });
      }),
    );
  });

  test('any text gives values or diagnostics', () => {
    const pieces = fc.constantFrom(
      'a',
      ': ',
      '- ',
      '\n',
      '  ',
      '\t',
      '[',
      ']',
      '{',
      '}',
      ',',
      '"',
      "'",
      '&a ',
      '*a',
      '|',
      '? ',
      '<<',
      '---',
      '#',
      '!!str ',
    );
    fc.assert(
      fc.property(fc.array(pieces, { maxLength: 20, size: 'max' }), (parts) => {
        const { values, report } = parse(parts.join(''));
        expect(values).toBeInstanceOf(Array);
        for (const diagnostic of report.diagnostics) expect(formatDiagnostic(diagnostic)).toMatch(/^f.yaml:\d+:\d+: /);
      }),
      { numRuns: 2000 },
    );
  });
});

describe('documents', () => {
  test('a fault in one hides neither the others nor their faults', () => {
    const { values, told } = parse('a: [1\n---\nb: 2\n--- # next\nc:\n\td: 3');
    expect(values).toEqual([{ b: 2 }]);
    expect(told).toEqual([expect.stringMatching(/^f.yaml:1:/), 'f.yaml:6:1 error: this line is indented with a tab']);
  });

  test('JSON objects may follow each other', () => {
    expect(parse('{\n\t"a": "}\\"\\/"\n}\n{"b": 1}').values).toEqual([{ a: '}"/' }, { b: 1 }]);
  });

  test('directives, end markers and byte order marks of joined files add nothing', () => {
    expect(parse('%YAML 1.1\n---\na: 1\n...\n---\n\uFEFFb: 2')).toMatchObject({
      told: [],
      values: [{ a: 1 }, { b: 2 }],
    });
  });

  test.each([
    ['value: {{inputs.parameters.x}}', 'must be quoted'],
    ['script: echo done: ok', 'must be quoted'],
    ['```yaml\na: 1\n```', 'code fence'],
    ['// why\n{\n "a": 1\n}', 'JSON has none'],
    ['a:\u00A01\nb: 2', 'no-break space'],
    ['a: \u201Cone: two\u201D', 'curly quotes'],
    ['name: {{ .Values.name }}', 'Helm'],
    ['{{- if .Values.on }}\na: 1\n{{- end }}', 'Helm'],
    ['labels:\n  {{- include "labels" . | nindent 2 }}', 'Helm'],
  ])('%j gets a hint', (text, hint) => {
    expect(parse(text).report.diagnostics[0].hint).toContain(hint);
  });
});

describe('limits', () => {
  const laughs = ['a0: &a0 [x, x]', ...Array.from({ length: 40 }, (_, n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}]`)];
  const deepByAlias = ['a0: &a0 [x]', ...Array.from({ length: 200 }, (_, n) => `a${n + 1}: &a${n + 1} [*a${n}]`)];
  test.each([
    ['aliases expand to more than', laughs.join('\n')],
    ['nest more than 100 deep', '['.repeat(100_000)],
    ['nest more than 100 deep', `${'- '.repeat(101)}x`],
    ['nest more than 100 deep', deepByAlias.join('\n')],
    ['stands inside the value that it names', 'a: &a [*a]'],
  ])('%s', (message, text) => {
    expect(parse(text).told).toEqual([expect.stringContaining(message)]);
  });

  test.each([
    ['block', `${'- '.repeat(100)}x`],
    ['flow', `${'['.repeat(100)}x${']'.repeat(100)}`],
  ])('%s lists may nest as deep as the limit', (_, text) => {
    expect(parse(text).told).toEqual([]);
  });
});

describe('a part of a string is found in the file', () => {
  test.each([
    ['plain', 'a: one\n  two MARK', '2:7'],
    ['single quotes', "a: 'it''s\n\n  MARK'", '3:3'],
    ['double quotes', 'a: "\\t\\"\\u00e9\\U0001F600\\x20\\\n  \\\\MARK"', '2:5'],
    ['literal block', 'a: |2- # MARK?\n    one\n\n   MARK', '4:4'],
    ['folded block', 'a: &x >\n  one\n  two MARK\n', '3:7'],
  ])('%s', (_, text, place) => {
    const value = s.text(nodeAt(parse(text).nodes[0], 'a'), new Report(), 'a');
    const span = value.spanOf(value.value.indexOf('MARK'), value.value.indexOf('MARK') + 4);
    expect([placeOf(span), text.slice(span.start, span.end)]).toEqual([`f.yaml:${place}`, 'MARK']);
  });
});
