import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { at, configOf, podOf, shell, testDriver, testFolder } from '../../../test/support/pods.ts';
import { removeTree } from '../../system/index.ts';
import { LineBuffer } from '../output/line-buffer.ts';
import { Masker } from '../output/masker.ts';
import type { ArtifactInput, ContainerPlan, Mount, PodPlan, Volume } from '../index.ts';

const config = configOf({ 'Secret/login': { token: 'hush-hush', user: 'ada' } });
const login = { kind: 'Secret', name: 'login' } as const;
const inVolume = (mount: Omit<Mount, 'path'>, more = {}) => ({ mounts: [{ ...mount, path: '/work' }], ...more });

test('a claim outlives its pod, apart from claims of another scope or name', async () => {
  const { run } = await testDriver();
  const append = async (claim: string, scope: 'run' | 'home') => {
    const volumes: Volume[] = [{ name: 'v', kind: 'claim', claim, scope }];
    return (await run(podOf([shell('a', 'printf x >> f; cat f', inVolume({ volume: 'v' }))], { volumes }))).logs.a;
  };
  const seen = [
    await append('c', 'run'),
    await append('c', 'run'),
    await append('c', 'home'),
    await append('../run-claims/c', 'home'),
  ];
  expect(seen).toEqual(['x', 'xx', 'x', 'x']);
});

test('a host volume is made if asked, and is not deleted with the pod', async () => {
  const { run, driver, folder } = await testDriver();
  const volumes: Volume[] = [{ name: 'v', kind: 'host', path: `${folder}/new/tree`, create: 'folder' }];
  const more = inVolume({ volume: 'v', subPathExpr: 'by/$(WHO)' }, { env: [{ name: 'WHO', value: 'ada' }] });
  await run(podOf([shell('a', 'echo kept > f', more)], { volumes }), { id: 'p' });
  await driver.remove('p');
  expect(readFileSync(`${folder}/new/tree/by/ada/f`, 'utf8')).toBe('kept\n');
});

test("projected files have their paths and modes, and no Secret's value is on disk once the pod has ended", async () => {
  const { run, folder } = await testDriver('host', { config });
  const sources = [
    { from: login },
    {
      from: { ...login, optional: true },
      items: [
        { key: 'token', path: 'deep/key', mode: 0o400 },
        { key: 'no', path: 'no' },
      ],
    },
    { from: { kind: 'ConfigMap', name: 'no', optional: true } },
    { path: 'labels', content: 'a=b' },
  ] as const;
  const volumes: Volume[] = [
    { name: 'v', kind: 'projected', sources, defaultMode: 0o640 },
    { name: 'unused', kind: 'projected', sources: [{ from: { kind: 'Secret', name: 'no' } }] },
  ];
  const pod = await run(
    podOf([shell('a', 'find . -type f -perm 640 | sort; cat $(find . -perm 400)', inVolume({ volume: 'v' }))], {
      volumes,
    }),
  );
  expect(pod.logs.a).toBe('./labels\n./token\n./user\nhush-hush');
  expect(execFileSync('find', [`${folder}/pods`, '-type', 'f']).toString()).toBe('');
});

test('files are placed with their modes, and late ones see the paths of their container', async () => {
  const { run } = await testDriver();
  const files = [
    {
      volume: 'work',
      path: 'bin/go',
      content: ['#!/bin/sh\nls ', { kind: 'path', path: '/work/results' }],
      mode: 0o755,
      container: 'a',
    },
    { volume: 'work', path: 'results/folder' },
    { volume: 'work', path: 'results/empty', content: '' },
  ] as const;
  expect((await run(podOf([shell('a', '', { command: [at('/work/bin/go')] })], { files }))).logs.a).toBe(
    'empty\nfolder\n',
  );
});

test.each<[RegExp, Omit<Mount, 'path'>, Volume[]]>([
  [/volume "v" is not declared/, { volume: 'v' }, []],
  [/must be relative, without "\.\."/, { volume: 'work', subPath: 'a/../b' }, []],
  [/must be relative/, { volume: 'work', subPath: '/b' }, []],
  [/needs the variable WHO/, { volume: 'work', subPathExpr: '$(WHO)' }, []],
  [/does not exist on this machine/, { volume: 'v' }, [{ name: 'v', kind: 'host', path: '/no/such/folder' }]],
  [
    /volume "v": Secret "no" was not found/,
    { volume: 'v' },
    [{ name: 'v', kind: 'projected', sources: [{ from: { ...login, name: 'no' } }] }],
  ],
  [
    /leads out/,
    { volume: 'v' },
    [{ name: 'v', kind: 'projected', sources: [{ from: login, items: [{ key: 'user', path: '../x' }] }] }],
  ],
])('refuses with %s', async (message, mount, volumes) => {
  const { run } = await testDriver('host', { config });
  const pod = await run(podOf([shell('a', 'true', inVolume(mount))], { volumes }));
  expect(pod).toMatchObject({ outcome: 'error', errorCause: 'config', message: expect.stringMatching(message) });
});

test.each<[string, Partial<ContainerPlan>, Partial<PodPlan>]>([
  ['a subPath', inVolume({ volume: 'work', subPath: 'link/x' }), {}],
  ['an exit code', { exitCodeFiles: [{ volume: 'work', path: 'link/x' }] }, {}],
  ['a copy of standard output', { stdoutPath: '/work/link/x' }, {}],
  ['a placed file', {}, { files: [{ volume: 'work', path: 'link/x', content: '', container: 'b' }] }],
])("%s doesn't follow a step's link out of the volume", async (_what, more, plan) => {
  const { run } = await testDriver();
  const outside = testFolder();
  const pod = await run(
    podOf([shell('a', `ln -s ${outside} hop; ln -s hop link`), shell('b', 'true', { after: ['a'], ...more })], plan),
  );
  expect(pod).toMatchObject({ outcome: 'error', message: expect.stringContaining('leads out of its folder') });
  expect(readdirSync(outside)).toEqual([]);
});

describe('artifacts', () => {
  const key = (name: string) => ({ kind: 'repository', key: name }) as const;
  const input = (name: string, path: string, more: Partial<ArtifactInput> = {}) => ({
    name,
    from: key(name),
    to: { volume: 'work', path },
    ...more,
  });
  const output = (name: string, path?: string, more = {}) => ({
    name,
    path,
    to: key(name),
    archive: { kind: 'tar' } as const,
    ...more,
  });

  test('pass from pod to pod, land inside each other in any order, and are not mounted when optional and missing', async () => {
    const { run } = await testDriver();
    const artifacts = [output('tree', '/work/d'), output('none', '/work/none', { optional: true })];
    const first = await run(podOf([shell('a', 'mkdir d; echo old > d/f; echo kept > d/g', { artifacts })]));
    expect(first.containers[0].artifacts).toEqual([{ name: 'tree', location: key('tree') }]);

    const mounts = [
      { volume: 'work', path: '/work' },
      { volume: 'work', path: '/in', subPath: 'none' },
    ];
    const second = await run(
      podOf([shell('a', 'ls; cat f g', { mounts })], {
        artifacts: [
          input('raw', 'f', { from: { kind: 'raw', data: 'new\n' } }),
          input('tree', ''),
          input('none', 'none', { optional: true }),
        ],
      }),
    );
    expect(second.logs.a).toBe('f\ng\nnew\nkept\n');
  });

  test('a missing one is an error, unless the container failed anyway', async () => {
    const { run } = await testDriver();
    const artifacts = [output('x', '/work/x')];
    expect(await run(podOf([shell('a', 'true')], { artifacts: [input('x', 'x')] }))).toMatchObject({
      errorCause: 'artifact',
      message: 'artifact "x": key "x" was not found',
    });
    expect(await run(podOf([shell('a', 'true', { artifacts })]))).toMatchObject({
      outcome: 'error',
      errorCause: 'artifact',
    });
    expect(await run(podOf([shell('a', 'false', { artifacts })]))).toMatchObject({ outcome: 'failed' });
  });

  test("an archived log is masked as the run's log is, and keeps bytes that aren't UTF-8", async () => {
    const logLines = () => new LineBuffer(new Masker([Buffer.from('hush-hush')]));
    const { run, folder } = await testDriver('host', { logLines });
    const artifacts = [output('log', undefined, { archive: { kind: 'none' } })];
    const script = 'printf "\\351 hush-"; sleep 0.05; printf "hush\\nend hush-hush"; false';
    await run(podOf([shell('a', script, { artifacts })]));
    expect(readFileSync(`${folder}/artifacts/default/log`, 'latin1')).toBe('\xe9 ***\nend ***\n');
  });

  test('the archived log of a container that starts over holds its output once', async () => {
    const { run, folder } = await testDriver();
    const artifacts = [output('log', undefined, { archive: { kind: 'none' } })];
    const plan = podOf([shell('a', 'true'), shell('b', 'echo once', { after: ['a'], artifacts })]);
    const { containers } = await run(plan, { id: 'same' });
    expect((await run(plan, { id: 'same', finished: [containers[0]] })).events).toEqual(['start b', 'end b']);
    expect(readFileSync(`${folder}/artifacts/default/log`, 'utf8')).toBe('once\n');
  });
});

test('deleting a link to a folder leaves the folder alone', async () => {
  const [folder, other] = [testFolder(), testFolder()];
  writeFileSync(`${other}/kept`, '');
  symlinkSync(other, `${folder}/link`);
  await removeTree(`${folder}/link`);
  expect([readdirSync(folder), readdirSync(other)]).toEqual([[], ['kept']]);
});
