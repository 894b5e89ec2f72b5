// The expected values in the tables are what sprig 3.3.0 gives under expr 1.17.8, unless a title says otherwise.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { compile, flatVariables } from '../index.ts';

const run = (source, variables = {}) => compile(source).text(flatVariables(variables));

describe('cutting counts bytes', () => {
  test.each([
    ["sprig.trunc(4, 'größe')", 'grö'],
    ["sprig.trunc(-3, 'größe')", 'ße'],
    ["sprig.trunc(0, 'x')", ''],
    ["sprig.substr(0, 3, 'größe') + sprig.substr(3, -1, 'größe')", 'größe'],
    ["sprig.substr(-5, 2, 'deploy')", 'de'],
    ["sprig.abbrev(6, 'deploy')", 'deploy'],
    ["sprig.abbrev(5, 'deploy')", 'de...'],
    ["sprig.abbrevboth(5, 9, '0123456789abcdef')", '...567...'],
    ["sprig.abbrevboth(99, 9, '0123456789abcdef')", '...abcdef'],
    ["sprig.abbrevboth(5, 6, '0123456789abcdef')", '0123456789abcdef'],
    ["sprig.wrap(5, '  one two  three')", 'one\ntwo \nthree'],
    ["sprig.wrap(0, 'a b')", 'a\nb'],
    ["sprig.wrapWith(3, '', 'abcdefg hi')", 'abc\ndef\ng\nhi'],
    ["sprig.indent(1, '')", ' '],
    ["sprig.trimSuffix('', 'abc')", 'abc'],
  ])('%s', (source, text) => expect(run(source)).toBe(text));
});

describe('letter case', () => {
  test.each([
    ["sprig.title('ǆep o\\'clock x_y 1st\\u00a0é')", "ǅep O'Clock X_y 1st É"],
    ["sprig.untitle('É\\tBC')", 'é\tbC'],
    ["sprig.swapcase('ǆa ǅß')", 'ǅA ǆß'],
    ["sprig.snakecase('HTTP20xOK')", 'http_20x_ok'],
    ["sprig.snakecase('Md5Sum')", 'md5_sum'],
    ["sprig.snakecase('ipv4addr2')", 'ipv_4addr2'],
    ["sprig.snakecase('A.B--C d')", 'a.b__c_d'],
    ["sprig.snakecase('日本Go$x')", '日本_go_$_x'],
    ["sprig.kebabcase('__XMLHttpRequest2')", '--xml-http-request2'],
    ["sprig.camelcase('__user_ID--xY_')", '__UserId-XY_'],
    ["sprig.camelcase('HTTPServer_urlPATH')", 'HttpserverUrlPATH'],
  ])('%s', (source, text) => expect(run(source)).toBe(text));
});

describe('joining and splitting', () => {
  test.each([
    ["sprig.cat(nil, 1e6, [nil], '')", '1e+06 [<nil>] '],
    ["sprig.quote(nil, 'a\\nb', 1.5)", '"a\\nb" "1.5"'],
    ['sprig.squote(nil)', ''],
    ["sprig.join('+', nil)", ''],
    ['sprig.sortAlpha(nil)', '["\\u003cnil\\u003e"]'],
    ["sprig.splitn(',', 0, 'a,b')", '{}'],
    ["sprig.splitn('', 2, 'abc')", '{"_0":"a","_1":"bc"}'],
    ["sprig.split(',', 'a')._9", ''],
  ])('%s', (source, text) => expect(run(source)).toBe(text));
});

describe('encodings', () => {
  test.each([
    ["sprig.b32enc('')", ''],
    ["sprig.b32enc('abcde')", 'MFRGGZDF'],
    ["sprig.b32enc('abcdef')", 'MFRGGZDFMY======'],
    ["sprig.b32dec('MFRGG\\nZDFMY======')", 'abcdef'],
    ["sprig.b32dec('MFRGGZDFMY')", 'illegal base32 data at input byte 8'],
    ["sprig.b32dec('MFR=====')", 'illegal base32 data at input byte 3'],
    ["sprig.b32dec('MF=')", 'illegal base32 data at input byte 3'],
    ["sprig.b32dec('MF===A==')", 'illegal base32 data at input byte 4'],
    ["sprig.b64dec('YQ')", 'illegal base64 data at input byte 0'],
    ["sprig.adler32sum(sprig.repeat(9000, 'é'))", '824508352'],
    ["sprig.sha1sum(sprig.trunc(1, 'é'))", '8bf7b464aaa2c2b536aa1d76a1297c19155f5603'],
  ])('%s', (source, text) => expect(run(source)).toBe(text));
});

describe('paths', () => {
  test.each([
    ["sprig.base('')", '.'],
    ["sprig.base('//')", '/'],
    ["sprig.dir('/')", '/'],
    ["sprig.dir('../a/../b')", '..'],
    ["sprig.clean('./')", '.'],
    ["sprig.clean('//a/../..')", '/'],
    ["sprig.ext('a.b/')", ''],
  ])('%s', (source, text) => expect(run(source)).toBe(text));
});

describe('URLs', () => {
  test.each([
    [
      "sprig.urlParse('HTTP://u%40x:p:q@[fe80::1%25eth0]:80/%C3%A9?a=%20#%20')",
      '{"fragment":" ","host":"[fe80::1%eth0]:80","hostname":"fe80::1%eth0","opaque":"","path":"/é","query":"a=%20","scheme":"http","userinfo":"u%40x:p%3Aq"}',
    ],
    ["sprig.urlParse('mongodb://a:1,b:2/db').hostname", 'a:1,b'],
    ["sprig.urlParse('///a').path", '///a'],
    ["sprig.urlParse('localhost:8080').opaque", '8080'],
    ["sprig.urlJoin({path: 'a:b'})", './a:b'],
    ["sprig.urlJoin({scheme: 'file', path: '/é?', fragment: 'a b'})", 'file:///%C3%A9%3F#a%20b'],
    ["sprig.urlJoin({scheme: 'urn', opaque: 'x:y', host: 'ignored', query: 'q'})", 'urn:x:y?q'],
  ])('%s', (source, text) => expect(run(source)).toBe(text));
});

describe('regular expressions', () => {
  test.each([
    ["sprig.regexMatch('(', 'x')", 'false'],
    ["sprig.regexFindAll('.', 'ab', 1)", '["a"]'],
    ["sprig.regexSplit(',', 'a,b,c', 2)", '["a","b,c"]'],
  ])('%s', (source, text) => expect(run(source)).toBe(text));
});

describe('refusals', () => {
  test.each([
    ["sprig.substr(-1, 9, 'abc')", 'out of range for 3 bytes'],
    ["sprig.indent(-2, 'a')", 'cannot indent by -2'],
    ["sprig.mustRegexMatch('(', 'x')", 'mustRegexMatch'],
    ["sprig.urlParse('http://a:b/')", 'port is not a number'],
    ["sprig.urlParse('http://a b/')", 'is not a host name'],
    ["sprig.urlParse('http://[1.2.3.4]/')", 'not an IPv6 address'],
    ["sprig.urlParse('/50%')", 'two hex digits'],
    ["sprig.urlParse('a\\nb')", 'control character'],
    ['sprig.urlJoin({host: 1})', '"host" must be of type string'],
  ])('%s', (source, message) => expect(() => run(source)).toThrow(message));
});

test('nospace and initials keep whole characters, which sprig garbles', () => {
  expect(run("sprig.nospace('à é') + sprig.initials('Émile Zola')")).toBe('àéÉZ');
});

test('urlJoin refuses credentials that sprig would drop', () => {
  expect(() => run("sprig.urlJoin({host: 'h', userinfo: 'u/x'})")).toThrow('must be percent-encoded');
});

test('base32 and AES give back any text', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'grapheme' }), fc.string({ maxLength: 40 }), (text, password) => {
      expect(run('sprig.b32dec(sprig.b32enc(text))', { text })).toBe(text);
      expect(run('sprig.decryptAES(password, sprig.encryptAES(password, text))', { text, password })).toBe(text);
    }),
  );
});
