// The expected values in the tables are what sprig 3.3.0 gives under expr 1.17.8, unless a title says otherwise.
import { describe, expect, test } from 'vitest';
import { compile, flatVariables } from '../index.ts';

const run = (source, variables = {}) => compile(source).text(flatVariables(variables));

const VERSIONS = ['1.2.3', '1.2.9', '1.3.0', '2.0.0', '1.3.0-rc.1', '0.0.3', '0.0.4', '0.2.5', '0.3.0'];

test.each([
  ['1.2', '1.2.3 1.2.9'],
  ['=1.2.3', '1.2.3'],
  ['!=1.2', '1.3.0 2.0.0 0.0.3 0.0.4 0.2.5 0.3.0'],
  ['!=1.x', '2.0.0 0.0.3 0.0.4 0.2.5 0.3.0'],
  ['>1.2', '1.3.0 2.0.0'],
  ['>1', '2.0.0'],
  ['>1.2.3', '1.2.9 1.3.0 2.0.0'],
  ['<=1.2', '1.2.3 1.2.9 0.0.3 0.0.4 0.2.5 0.3.0'],
  ['=<1', '1.2.3 1.2.9 1.3.0 0.0.3 0.0.4 0.2.5 0.3.0'],
  ['<1.3', '1.2.3 1.2.9 0.0.3 0.0.4 0.2.5 0.3.0'],
  ['~1.2.3', '1.2.3 1.2.9'],
  ['~>1', '1.2.3 1.2.9 1.3.0'],
  ['^1.2.9', '1.2.9 1.3.0'],
  ['^0.2', '0.2.5'],
  ['^0.0.3', '0.0.3'],
  ['^0.0', '0.0.3 0.0.4'],
  ['^0', '0.0.3 0.0.4 0.2.5 0.3.0'],
  ['*', '1.2.3 1.2.9 1.3.0 2.0.0 0.0.3 0.0.4 0.2.5 0.3.0'],
  ['>=1.3.0-0', '1.3.0 2.0.0 1.3.0-rc.1'],
  ['>1.2.9-0, <2', '1.2.9 1.3.0 1.3.0-rc.1'],
  ['1.2.9 - 1.3', '1.2.9 1.3.0'],
  ['<0.1 || v2.X', '2.0.0 0.0.3 0.0.4'],
  ['>= 1.2 < 1.3', '1.2.3 1.2.9'],
])('%s admits %s', (constraint, admitted) => {
  const admits = (version) => run('sprig.semverCompare(constraint, version)', { constraint, version }) === 'true';
  expect(VERSIONS.filter(admits).join(' ')).toBe(admitted);
});

test('versions are ordered by precedence', () => {
  const ordered = ['1-2', '1-10', '1-a', '1-a.1', '1-a.b', '1-b', '1', '1.0.1', '1.9', '1.10', '18446744073709551615'];
  for (const [i, a] of ordered.entries()) {
    for (const [j, b] of ordered.entries()) {
      expect(run('sprig.semver(a).Compare(sprig.semver(b))', { a, b }), `${a} and ${b}`).toBe(String(Math.sign(i - j)));
    }
  }
});

describe('methods', () => {
  test.each([
    ["sprig.semver('v01.2').Original()", 'v01.2'],
    ["sprig.semver('1.2.3-rc.1+b').IncPatch()", '1.2.3'],
    ["sprig.semver('1.2.3').IncMajor()", '2.0.0'],
    ["sprig.semver('1.2.3+b').SetPrerelease('rc.1')", '1.2.3-rc.1+b'],
    ["sprig.semver('1.2.3-a+b').SetMetadata('')", '1.2.3-a'],
    ["sprig.semver('1+a').Equal(sprig.semver('1+b'))", 'true'],
    ["sprig.toJson([sprig.semver('v2')])", '["2.0.0"]'],
  ])('%s', (source, text) => expect(run(source)).toBe(text));
});

describe('refusals', () => {
  test.each([
    ["sprig.semver('1.2.3.4')", 'not a semantic version'],
    ["sprig.semver('1.0.0-01')", 'not a semantic version'],
    ["sprig.semver('18446744073709551616')", 'not a semantic version'],
    ["sprig.semver('1').SetPrerelease('a+b')", 'cannot hold "+"'],
    ["sprig.semver('1').LessThan('2')", 'must be a version'],
    ["sprig.semverCompare('', '1')", 'not a version constraint'],
    ["sprig.semverCompare('1 || ==2', '1')", '"==2" is not a version constraint'],
    ["sprig.semverCompare('>1,', '2')", 'not a version constraint'],
  ])('%s', (source, message) => expect(() => run(source)).toThrow(message));
});
