import { randomBytes } from 'node:crypto';
import { mkdirSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { setUp } from './fixture.ts';

/** What every kind of bucket must do. `at` gives a key's location. */
export function bucketContract(at: (key: string) => object | Promise<object>, options = () => ({})) {
  test.each(['tar', 'none'])('a folder goes there and back, with archive %s', async (kind) => {
    const { sh, save, load, folder } = setUp(options());
    sh('mkdir -p d/deep/er; echo one > d/deep/er/file; : > d/empty; chmod 600 d/empty');
    await save('d', await at(`folder-${kind}`), kind);
    await save('d/empty', await at(`folder-${kind}-neighbour`));
    expect(await load(await at(`folder-${kind}`))).toBe(true);
    expect(sh('diff -r d loaded; cat loaded/deep/er/file')).toBe('one\n');
    expect(statSync(`${folder}/loaded/empty`).mode & 0o777).toBe(kind === 'tar' ? 0o600 : 0o644);
  });

  test.each([0, 16 * 2 ** 20 + 1])('a file of %i bytes goes there and back', async (bytes) => {
    const { sh, save, load, folder } = setUp(options());
    writeFileSync(`${folder}/f`, randomBytes(bytes));
    await save('f', await at(`file-${bytes}`));
    await load(await at(`file-${bytes}`));
    expect(sh('cmp f loaded && echo same')).toBe('same\n');
  });

  test('keys stay text', async () => {
    const { sh, save, load, list, folder } = setUp(options());
    const pieces = fc.constantFrom(...'a +%?#&=<>"\'*(;:@$~é'.split(''), '😀', '%2F', '%2e%2e', '&amp;');
    const name = fc.array(pieces, { minLength: 1, maxLength: 5 }).map((chosen) => `x${chosen.join('')}x`);
    const names = [...new Set(['__proto__', ...fc.sample(name, 30)])];
    mkdirSync(`${folder}/d`);
    for (const each of names) writeFileSync(`${folder}/d/${each}`, each);
    const key = 'odd ?#&+%41';
    await save('d', await at(key));
    expect(await list(await at(key))).toEqual(names.map((each) => `${key}/${each}`).sort());
    await load(await at(`${key}/`));
    expect(sh('diff -r d loaded && echo same')).toBe('same\n');
  });

  test('what is missing is not found, and leaves nothing', async () => {
    const { load, list, remove, folder } = setUp(options());
    expect(await load(await at('missing'))).toBe(false);
    expect(await list(await at('missing'))).toEqual([]);
    await remove(await at('missing'));
    expect(readdirSync(folder)).toEqual([]);
  });

  test('deleting a key spares its neighbours', async () => {
    const { sh, save, list, remove } = setUp(options());
    sh('mkdir -p d/a; touch d/a/1 d/a/2 d/ab d/f d/fg');
    await save('d', await at('gc'));
    await remove(await at('gc/a/'));
    await remove(await at('gc/f'));
    expect(await list(await at('gc'))).toEqual(['gc/ab', 'gc/fg']);
    expect(await list(await at('gc/ab'))).toEqual(['gc/ab']);
    for (const key of ['', '/', '.']) await expect(remove(await at(key))).rejects.toThrow('its key is empty');
  });

  test("a key can't name another place", async () => {
    const { load } = setUp(options());
    await expect(load(await at('../other/key'))).rejects.toThrow('must not have "." or ".."');
    await expect(load({ ...(await at('k')), bucket: 'a/../b' })).rejects.toThrow("is not a bucket's name");
  });
}
