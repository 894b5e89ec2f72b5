import { compareSync } from 'bcryptjs';
import { expect, test } from 'vitest';
import { compile, flatVariables } from '../index.ts';

const run = (source, variables = {}) => compile(source).text(flatVariables(variables));

test('an htpasswd line checks out against its password only', () => {
  const [user, hash] = run("sprig.htpasswd('ci', 'pässword')").split(':');
  expect([user, compareSync('pässword', hash), compareSync('password', hash)]).toEqual(['ci', true, false]);
});

test('bcrypt refuses a password that it would cut short', () => {
  expect(() => run("sprig.bcrypt(repeat('é', 37))")).toThrow('at most 72 bytes');
});

test.each([
  ['maximum', 'a.test', 'k3&0SUcJshO&iKkoOf3o'],
  ['long', 'b.test', 'QoloCecbZavs0_'],
  ['long', 'c.test', 'FaphQocgYuho7?'],
  ['long', 'd.test', 'CuflYode6@Bepa'],
  ['medium', 'a.test', 'Voc4@Cov'],
  ['short', 'a.test', 'Voc4'],
  ['basic', 'a.test', 'kvE48rmJ'],
  ['pin', 'a.test', '2314'],
])('derives the %s password for %s that sprig does', (kind, site, password) => {
  expect(run("sprig.derivePassword(nil, kind, 'phrase', 'zoë', site)", { kind, site })).toBe(password);
});

test('decrypts what sprig encrypted with a password longer than the key', () => {
  expect(
    run("sprig.decryptAES(repeat('k', 40), '6hl3dKPBAvWJ4+vlUBx+lFsknHnLjxnD2ETLZKIFDdZqEOlZlV6vcCVClBi1zVKp')"),
  ).toBe('sixteen bytes ..');
});

test('refuses what cannot be ciphertext', () => {
  expect(() => run("sprig.decryptAES('k', 'YWJj')")).toThrow('3 bytes cannot be the output of encryptAES');
});

test('encrypts differently each time', () => {
  expect(run("sprig.encryptAES('k', 'x')")).not.toBe(run("sprig.encryptAES('k', 'x')"));
});
