import * as fs from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { Header } from 'tar';
import { describe, expect, test } from 'vitest';
import { LAYER_TYPE, tarOf, writeOciLayout, type LayerEntry, type TestImage } from '../../test/support/oci-image.ts';
import { isRoot, never, sandboxFixture } from '../../test/support/sandbox.ts';
import { PlanError } from '../pod/index.ts';
import { findTool } from '../system/index.ts';
import { unpackOciImage } from './index.ts';
import { THIS_PLATFORM } from './platform.ts';

const { newFolder, spawnEngine } = await sandboxFixture();

const layout = (...images: TestImage[]) => writeOciLayout(newFolder(), ...images);
const folderOf = (reference: string) => reference.slice('oci:'.length, -':test'.length);
async function unpack(reference: string, folder = newFolder()) {
  const { release, ...image } = await unpackOciImage(reference, { folder, keepOwners: isRoot }, never);
  release();
  return image;
}
const file = (path: string, content = path): LayerEntry => ({ path, content });

function listing(root: string, folder = ''): string[] {
  return fs.readdirSync(root + folder, { withFileTypes: true }).flatMap((entry) => {
    const path = `${folder}/${entry.name}`;
    if (entry.isDirectory()) return [`${path}/`, ...listing(root, path)];
    return entry.isFile()
      ? `${path}=${fs.readFileSync(root + path, 'utf8')}`
      : `${path}->${fs.readlinkSync(root + path)}`;
  });
}

async function refusal(reference: string, cache?: string) {
  const error = await unpack(reference, cache).catch((error) => error);
  expect(error).toBeInstanceOf(PlanError);
  return error.message;
}

describe.skipIf(!findTool('flock'))('OCI layouts (need flock)', () => {
  const long = 'n'.repeat(200);
  test.each<[string, LayerEntry[][], string[]]>([
    ['a later layer wins', [[file('a', '1'), file('b')], [file('./a', '2')]], ['/a=2', '/b=b']],
    [
      'whiteouts',
      [
        [file('a'), file('d/x'), file('k')],
        [file('.wh.a'), file('.wh.d'), file('.wh.none')],
      ],
      ['/k=k'],
    ],
    ['a whiteout spares its own layer', [[file('d/x')], [file('d/y'), file('.wh.d')]], ['/d/', '/d/y=d/y']],
    [
      'an opaque folder, marked after its content',
      [
        [file('d/old'), file('d/s/old')],
        [file('d/s/new', ''), file('d/.wh..wh..opq')],
      ],
      ['/d/', '/d/s/', '/d/s/new='],
    ],
    [
      'kinds replace each other',
      [
        [file('d/x'), file('f')],
        [file('d'), { path: 'f' }],
      ],
      ['/d=d', '/f/'],
    ],
    ['absolute links stay as written', [[{ path: 'l', link: '/etc/passwd' }]], ['/l->/etc/passwd']],
    [
      'a path leads through a link',
      [[{ path: 'usr/lib' }, { path: 'lib', link: '/usr/lib' }], [file('lib/x', '')]],
      ['/lib->/usr/lib', '/usr/', '/usr/lib/', '/usr/lib/x='],
    ],
    [
      'replacing one name of a hard link',
      [[file('a'), { path: 'b', hardLink: 'a' }], [file('a', '2')]],
      ['/a=2', '/b=a'],
    ],
    ['a read-only folder', [[{ path: 'd', mode: 0o555 }, file('d/x')], [file('d/.wh.x')]], ['/d/']],
    ['long names and an empty layer', [[file(long, '')], []], [`/${long}=`]],
  ])('%s', async (_, layers, expected) => {
    expect(listing((await unpack(layout({ layers }))).root)).toEqual(expected);
  });

  test('keeps modes, times, owners and hard links, from a plain layer', async () => {
    const big = Buffer.alloc(3_000_001, 'abc');
    const bytes = tarOf([
      { path: 'a', content: big, mode: 0o4750, uid: 7 },
      { path: 'b', hardLink: './a' },
    ]);
    const { root } = await unpack(layout({ layers: [{ mediaType: LAYER_TYPE, bytes }] }));
    const uid = isRoot ? 7 : process.getuid!();
    expect(fs.statSync(join(root, 'b'))).toMatchObject({ mode: 0o104750, mtimeMs: 1e12, nlink: 2, uid });
    expect(fs.readFileSync(join(root, 'b')).equals(big)).toBe(true);
  });

  test('no layer touches anything outside its folder', async () => {
    const outside = newFolder();
    fs.writeFileSync(join(outside, 'kept'), 'safe');
    const before = fs.statSync(join(outside, 'kept'));
    const climb = `${'../'.repeat(12)}${outside}`;
    const path = fc.constantFrom('l', 'l/kept', 'l/new', 'l/.wh.kept', 'l/.wh..wh..opq', '.wh...', `${climb}/kept`);
    const target = fc.constantFrom(outside, climb, `${outside}/kept`, `${climb}/kept`, 'l/kept', 'l');
    const entry = fc.oneof(
      fc.record({ path, content: fc.constant('changed') }),
      fc.record({ path, link: target }),
      fc.record({ path, hardLink: target }),
      fc.record({ path, mode: fc.constant(0o777) }),
    );
    const layers = fc.array(fc.array(entry, { maxLength: 4 }), { minLength: 1, maxLength: 2 });
    await fc.assert(
      fc.asyncProperty(target, layers, async (link, layers) => {
        await unpack(layout({ layers: [[{ path: 'l', link }], ...layers] })).catch((error) =>
          expect(error).toBeInstanceOf(PlanError),
        );
        expect(listing(outside)).toEqual(['/kept=safe']);
        expect(fs.statSync(join(outside, 'kept'))).toMatchObject({ ctimeMs: before.ctimeMs, nlink: 1 });
      }),
      { numRuns: 60 },
    );
  });

  test("takes this machine's platform from an index, with its settings", async () => {
    const config = { Entrypoint: ['e'], Cmd: ['c'], Env: ['A=b=c'], User: 'app', WorkingDir: '/w' };
    const reference = layout({ layers: [[file('no')]], platform: 'linux/other' }, { layers: [[file('yes')]], config });
    const { root, ...settings } = await unpack(reference.replace(/:test$/, ''));
    expect(listing(root)).toEqual(['/yes=yes']);
    expect(settings).toEqual({ entrypoint: ['e'], cmd: ['c'], env: [['A', 'b=c']], user: 'app', workingDir: '/w' });
  });

  const plain = (bytes: Buffer, suffix = '') => layout({ layers: [{ mediaType: LAYER_TYPE + suffix, bytes }] });
  function sparseFile() {
    const archive = Buffer.alloc(1536);
    new Header({ path: '/big', type: 'SparseFile', size: 0, mode: 0o644 }).encode(archive);
    return archive;
  }
  test.each([
    [() => `oci:${newFolder()}:test`, 'has no index.json'],
    [() => layout({ layers: [] }).replace(/test$/, 'best'), 'no tag "best"; it has test'],
    [() => layout({ layers: [], platform: 'plan9/mips' }), `for plan9/mips, and this machine is ${THIS_PLATFORM}`],
    [() => layout({ layers: [[{ path: 'a', hardLink: 'b' }]] }), '/a is a hard link to /b'],
    [() => plain(Buffer.from('1f8b0800000000000003ffff', 'hex'), '+gzip'), 'cannot be unpacked'],
    [() => plain(Buffer.alloc(2000, 'text')), 'cannot be unpacked'],
    [() => plain(tarOf([file('a', 'x'.repeat(5000))]).subarray(0, 2048)), 'cannot be unpacked'],
    [() => plain(sparseFile()), '/big is an entry of type SparseFile'],
    [() => plain(Buffer.from('text'), '+rot13'), 'rot13'],
    [() => plain(Buffer.from(`28b52ffd${'ff'.repeat(40)}`, 'hex'), '+zstd'), 'not valid zstd'],
  ])('refuses a bad image (%#)', async (make, message) => {
    expect(await refusal(make())).toContain(message);
  });

  test.each([0, 1, 2])('notices damage to blob %i, and caches nothing', async (index) => {
    const reference = layout({ layers: [[file('a')]] });
    const blobs = join(folderOf(reference), 'blobs/sha256');
    const blob = join(blobs, fs.readdirSync(blobs)[index]);
    fs.appendFileSync(blob, ' ');
    const cache = newFolder();
    expect(await refusal(reference, cache)).toContain(`${blob} is damaged`);
    expect(fs.readdirSync(cache).filter((name) => !/\.(lock|use)$/.test(name))).toEqual([]);
  });

  test('a warm start reads no layer', async () => {
    const bytes = tarOf([file('a')]);
    const [reference, cache] = [plain(bytes), newFolder()];
    const cold = await unpack(reference, cache);
    const blobs = join(folderOf(reference), 'blobs/sha256');
    fs.rmSync(
      fs
        .readdirSync(blobs)
        .map((name) => join(blobs, name))
        .find((path) => fs.readFileSync(path).equals(bytes))!,
    );
    expect(await unpack(reference, cache)).toEqual(cold);
  });

  test('when the process that is building is killed, one of those waiting builds afresh', async () => {
    const folder = join(newFolder(), 'image');
    const builder = (name: string, waitMs: number) =>
      spawnEngine(`
        console.log('asking');
        await buildOnce(${JSON.stringify(folder)}, async (draft) => {
          (await import('node:fs')).writeFileSync(draft + '/${name}', '');
          console.log('building');
          await new Promise((resolve) => setTimeout(resolve, ${waitMs}));
        });`);
    const stuck = builder('half', 1e6);
    await stuck.printed('building');
    const waiting = [1, 2, 3].map(() => builder('whole', 50));
    await Promise.all(waiting.map(({ printed }) => printed('asking')));
    process.kill(stuck.pid, 'SIGKILL');
    const outputs = await Promise.all(waiting.map(({ finished }) => finished));
    expect(outputs.filter((output) => output.includes('building'))).toHaveLength(1);
    expect(fs.readdirSync(folder)).toEqual(['whole']);
  });
});
