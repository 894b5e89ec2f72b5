import { expect, test } from 'vitest';
import { pullSecretLogins } from './registry-logins.ts';

const secrets =
  (all: Record<string, Record<string, string>>) =>
  ({ name }) =>
    all[name] && new Map(Object.entries(all[name]).map(([key, value]) => [key, Buffer.from(value)]));
const forAddresses = (...addresses: string[]) =>
  JSON.stringify(Object.fromEntries(addresses.map((username) => [username, { username, password: 'p' }])));

test.each([
  [
    'alpine',
    ['https://index.docker.io/v1/', 'docker.io', 'docker.io.test'],
    ['https://index.docker.io/v1/', 'docker.io'],
  ],
  ['a.b.test/x', ['*.test', '*.b.test', 'a.b.test', 'a.b.test:1', 'b.test'], ['a.b.test', '*.b.test']],
  ['a.test:1/team/x', ['a.test', 'a.test:1', 'a.test:1/te', 'a.test:1/team'], ['a.test:1/team', 'a.test:1']],
  ['host', ['docker.io'], []],
])('%s takes from %j', (image, addresses, expected) => {
  const { logins } = pullSecretLogins(image, ['s'], secrets({ s: { '.dockercfg': forAddresses(...addresses) } }));
  expect(logins.map(({ username }) => username)).toEqual(expected);
});

test('a missing or unrelated Secret is passed over, and a broken one is named but not quoted', () => {
  const config = secrets({
    other: { key: 'value' },
    good: { '.dockerconfigjson': JSON.stringify({ auths: { 'a.test': { auth: btoa('me:a:b') } } }) },
    broken: { '.dockerconfigjson': '{password' },
  });
  expect(pullSecretLogins('a.test/x', ['gone', 'other', 'good'], config)).toEqual({
    logins: [{ source: 'Secret "good"', username: 'me', password: 'a:b' }],
    missingSecrets: ['gone'],
  });
  expect(() => pullSecretLogins('a.test/x', ['broken'], config)).toThrow(
    /^key ".dockerconfigjson" of the pull secret "broken" is not JSON$/,
  );
});
