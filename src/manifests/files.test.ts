import { execFileSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { describe, expect, test } from 'vitest';
import { project } from '../../test/support/windlass.ts';
import { decodeSource, formatDiagnostic, nodeAt, placeOf, readInputs, readResources, Report, toJson } from './index.ts';

const CLEAN = `apiVersion: v1
kind: ConfigMap
metadata:
  name: a
data:
  script: |
    echo blåbær \\
      twice
  last: here
`;

function read(content) {
  const report = new Report();
  const source = decodeSource('f', Buffer.from(content), report);
  const nodes = (source ? readResources({ source, discovered: false }, report) : []).map(({ node }) => node);
  const told = report.diagnostics.map((each) => formatDiagnostic(each, { quoteLine: false })).join('\n');
  return { nodes, told, values: nodes.map((node) => toJson(node)) };
}

const [clean] = read(CLEAN).values;
const utf16 = (text: string) => Buffer.from(text, 'utf16le');
const utf32 = (text: string) => Buffer.from(Uint32Array.from(text, (each) => each.codePointAt(0)!).buffer);

test.each([
  ['a byte order mark', `\uFEFF${CLEAN}`],
  ['two byte order marks', `\uFEFF\uFEFF${CLEAN}`],
  ['UTF-16', utf16(`\uFEFF${CLEAN.replaceAll('\n', '\r\n')}`)],
  ['UTF-16, big-endian', utf16(`\uFEFF${CLEAN}`).swap16()],
  ['CRLF', CLEAN.replaceAll('\n', '\r\n')],
  ['CR', CLEAN.replaceAll('\n', '\r')],
  ['mixed line ends', CLEAN.replace('\n', '\r').replace('\\\n', '\\\r\n')],
  ['no final newline', CLEAN.trimEnd()],
  ['tabs after values', CLEAN.replace('here', 'here\t# why\t')],
  ['an end marker', `${CLEAN}... # end\n\n`],
  ['a replacement character in a comment', `${CLEAN}# \uFFFD\n`],
])('%s changes neither values nor places', (_, content) => {
  const { nodes, told, values } = read(content);
  expect({ told, values }).toEqual({ told: '', values: [clean] });
  expect(placeOf(nodeAt(nodes[0], 'data', 'last')!)).toBe('f:9:9');
});

test.each([
  ['marks of joined files', `\uFEFF${CLEAN}\uFEFF# second\n---\n\uFEFF${CLEAN}`],
  ['directives', `%YAML 1.2\n---\n${CLEAN}...\n%YAML 1.1\n--- # second\n${CLEAN}`],
  ['empty documents', `---\n---\n  # nothing\n---\n${CLEAN}---\nnull\n---\n${CLEAN}---`],
  ['JSON lines', `${JSON.stringify(clean)}\r\n`.repeat(2)],
  ['joined JSON files', `\uFEFF${JSON.stringify(clean, null, '\t')}`.repeat(2)],
  ['JSON beside YAML', `${JSON.stringify(clean)}\n---\n${CLEAN}`],
])('two resources among %s', (_, content) => {
  expect(read(content)).toMatchObject({ told: '', values: [clean, clean] });
});

test.each([
  ['Latin-1', Buffer.from(CLEAN, 'latin1'), /^f:7:12: error: the file is not UTF-8 text\n.*Latin-1/],
  ['UTF-16 with no mark', utf16(CLEAN), /^f:1:2: error: .*NUL byte\n.*UTF-16 with no byte order mark/],
  ['UTF-32', utf32(`\uFEFF${CLEAN}`), /^f:1:1: error: .*NUL byte\n.*UTF-32/],
  ['UTF-16 cut short', utf16(`\uFEFF${CLEAN}`).subarray(0, -1), /^f:9:13: error: the file is not UTF-16LE text/],
  ['binary data', Buffer.from('1f8b0800000000000003', 'hex'), /^f:1:4: error: .*NUL byte\n.*binary data/],
  ['a trailing NUL', `${CLEAN}\0`, /^f:10:1: error: .*NUL byte/],
  ['a trailing ^Z', `${CLEAN}\x1A`, /^f:10:1: error: .*control character U\+001A/],
  ['colours', CLEAN.replace('kind', '\x1B[36mkind\x1B[0m'), /^f:2:1: error: .*U\+001B\n.*colours/],
  ['a tab', CLEAN.replace('  name', '\tname'), /^f:4:1: error: this line is indented with a tab/],
  ['a slip in JSON with tabs', '{\n\t"a": "b"\n\t"c": 1\n}', /^f:3:2: error: invalid YAML: missed comma/],
  ['no-break indentation', CLEAN.replace('  last', '\u00A0\u00A0last'), /^f:9:1: warning: .*U\+00A0/],
  ['a trailing no-break space', CLEAN.replace('here', 'here\u00A0'), /^f:9:9: warning: .*U\+00A0/],
  ['a zero-width space', CLEAN.replace('last', '\u200Blast'), /^f:9:3: warning: .*U\+200B/],
  ['curly quotes', CLEAN.replace('here', '\u201Chere\u201D'), /^f:9:9: warning: curly quotes/],
  [
    'a merge conflict',
    CLEAN.replace('  name: a\n', '<<<<<<< HEAD\n$&=======\n$&>>>>>>> other\n'),
    /^f:4:1: error: the file has a merge conflict/,
  ],
  ['a Helm template', CLEAN.replace('name: a', 'name: {{ .Release.Name }}'), /^f:4:\d+: error: .*\n.*Helm template/],
  ['a Git LFS pointer', 'version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n', /^f:1:1: .*Git LFS/],
])('%s is named', (_, content, told) => {
  expect(read(content).told).toMatch(told);
});

test('diagnostics past the limit are left out, but warnings never crowd out an error', () => {
  const { told } = read(`kind: A\n${'a: 1\n'.repeat(100_010)}`);
  expect(told.match(/: warning: /g)).toHaveLength(100_001);
  expect(told.match(/error: .*|more warnings than the limit/g)).toEqual([
    'error: a resource needs "apiVersion"',
    'more warnings than the limit',
  ]);
});

describe('what is not a plain file', () => {
  async function inputsAt(folder: string, path = '.') {
    const report = new Report();
    const inputs = await readInputs([join(folder, path)], report);
    const told = report.diagnostics.map(({ span, message }) => `${relative(folder, span.source.name)}: ${message}`);
    return { names: inputs.map(({ source }) => relative(folder, source.name)), told };
  }

  test('in a folder, neither a loop of links nor a pipe holds the reader up', async () => {
    const { folder } = project({ 'folder.yaml/a.yaml': CLEAN, 'other.json': '{}' });
    symlinkSync('.', join(folder, 'again'));
    symlinkSync('loop.yaml', join(folder, 'loop.yaml'));
    symlinkSync('folder.yaml/a.yaml', join(folder, 'link.yaml'));
    execFileSync('mkfifo', [join(folder, 'pipe.yaml')]);
    expect(await inputsAt(folder)).toEqual({
      names: ['folder.yaml/a.yaml', 'link.yaml'],
      told: ["loop.yaml: can't be read: too many symbolic links encountered"],
    });
  });

  test('a pipe that is named is read', async () => {
    const { folder } = project();
    execFileSync('mkfifo', [join(folder, 'pipe')]);
    const [found] = await Promise.all([inputsAt(folder, 'pipe'), writeFile(join(folder, 'pipe'), CLEAN)]);
    expect(found).toEqual({ names: ['pipe'], told: [] });
  });
});
