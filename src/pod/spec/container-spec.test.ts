import { describe, expect, test } from 'vitest';
import { configOf, podOf, shell, testDriver } from '../../../test/support/pods.ts';
import { createDriver, createImageMap, type ContainerPlan, type ContainerSpec, type Image } from '../index.ts';

const config = configOf({
  'Secret/login': { token: 'a$(B)$$', nul: 'hush\0' },
  'ConfigMap/settings': { A: '1', B: '2' },
});
const login = { kind: 'Secret', name: 'login' } as const;

/** Runs a container on an image with this configuration, and gives what the runtime was asked for. */
async function specFor(more: Partial<ContainerPlan>, image: Partial<Image> = {}, imageOptions: string[] = []) {
  const { runtime, setup } = await testDriver('host', { config, mapImage: createImageMap(imageOptions) });
  let spec: ContainerSpec | undefined;
  const driver = createDriver({
    ...setup,
    runtime: {
      ...runtime,
      prepareImage: async (reference, signal) => ({ ...(await runtime.prepareImage(reference, signal)), ...image }),
      async createPod(podSpec, signal) {
        const pod = await runtime.createPod(podSpec, signal);
        return { ...pod, start: (asked, ...rest) => pod.start({ ...(spec = asked), argv: ['true'] }, ...rest) };
      },
    },
  });
  const { signal } = new AbortController();
  const ignore = () => undefined;
  const result = await driver.run(podOf([shell('a', 'true', { image: 'alpine', ...more })]), {
    id: 'p',
    signal,
    hurry: signal,
    finished: [],
    openLog: () => ({ write: ignore, end: ignore }),
    onContainerStart: ignore,
    onContainerEnd: async () => undefined,
    onReady: ignore,
  });
  return { ...spec, message: result.message };
}

test.each([
  // entrypoint, cmd, command, args, keepDefaultCommand
  [['e'], ['d'], [], [], false, ['e', 'd']],
  [['e'], ['d'], ['c'], [], false, ['c']],
  [['e'], ['d'], [], ['a'], false, ['e', 'a']],
  [['e'], ['d'], ['c'], ['a'], false, ['c', 'a']],
  [[], ['d'], [], ['a'], false, ['a']],
  [[], ['d'], [], ['a'], true, ['d', 'a']],
  [['e'], ['d'], [], ['a'], true, ['e', 'a']],
])(
  'entrypoint %j, cmd %j, command %j, args %j, keep %j',
  async (entrypoint, cmd, command, args, keepDefaultCommand, argv) => {
    expect((await specFor({ command, args, keepDefaultCommand }, { entrypoint, cmd })).argv).toEqual(argv);
  },
);

test("variables see those before them, and never the image's or what a Secret holds", async () => {
  const { env, argv } = await specFor(
    {
      envFrom: [
        { from: { kind: 'ConfigMap', name: 'settings' }, prefix: 'S_' },
        { from: { kind: 'Secret', name: 'no', optional: true } },
      ],
      env: [
        { name: 'EARLY', value: '$(B) $(S_A) $(IMAGE)' },
        { name: 'B', value: 'b' },
        { name: 'TOKEN', from: login, key: 'token' },
        { name: 'MISSING', from: { ...login, optional: true }, key: 'no' },
        { name: 'S_B', value: '$(S_B)$(S_B)' },
        { name: '__proto__', field: 'podIP' },
      ],
      command: ['$(B)', '$(TOKEN)', '$(IMAGE)', ['$(', 'B)', { kind: 'verbatim', text: '$(B)$$' }]],
    },
    {
      env: [
        ['IMAGE', 'i'],
        ['B', 'old'],
      ],
    },
  );
  expect([...env!].map((pair) => pair.join('=')).sort()).toEqual([
    'B=b',
    'EARLY=$(B) 1 $(IMAGE)',
    'IMAGE=i',
    'S_A=1',
    'S_B=22',
    'TOKEN=a$(B)$$',
    '__proto__=127.0.0.1',
  ]);
  expect(argv).toEqual(['b', 'a$(B)$$', '$(IMAGE)', 'b$(B)$$']);
});

test.each<[Partial<ContainerPlan>, string | undefined, string | undefined]>([
  [{}, undefined, undefined],
  [{}, 'app:staff', 'app:staff'],
  [{ runAsUser: 0 }, 'app:staff', '0'],
  [{ runAsGroup: 5 }, 'app:staff', 'app:5'],
  [{ runAsGroup: 5 }, undefined, ':5'],
  [{ runAsUser: 7, runAsGroup: 0, runAsNonRoot: true }, undefined, '7:0'],
])('%j on an image whose user is %s', async (more, user, expected) => {
  expect(await specFor(more, { user })).toMatchObject({ user: expected, message: undefined });
});

describe('images', () => {
  const digest = `sha256:${'ab'.repeat(32)}`;

  test('a runtime given name:tag@digest receives name@digest', async () => {
    expect((await specFor({ image: `localhost:5000/app:1.2@${digest}` })).image?.reference).toBe(
      `localhost:5000/app@${digest}`,
    );
    expect((await specFor({}, {}, [`*=mirror.test/app:1@${digest}`])).image?.reference).toBe(
      `mirror.test/app@${digest}`,
    );
  });

  test("runAsNonRoot gets a user when a stand-in hides the real image's", async () => {
    expect((await specFor({ runAsNonRoot: true }, {}, ['*=host'])).user).toBe('65532');
  });
});

test('the longest argument that Linux takes is passed on', async () => {
  const { run } = await testDriver();
  expect((await run(podOf([shell('a', 'echo ${#0}', { args: ['x'.repeat(131_071)] })]))).logs.a).toBe('131071\n');
});

test.each<[RegExp, Partial<ContainerPlan>]>([
  [/args\[1\] of "a" is too long: 131072 bytes.*128 KiB/, { args: ['', 'é'.repeat(65_536)] }],
  [/variable "BIG" of "a" is too long/, { env: [{ name: 'BIG', value: 'x'.repeat(131_068) }] }],
  [/command\[0\] of "a" holds a NUL/, { command: ['a\0'] }],
  [/^environment variable "N" of "a" holds a NUL[^h]*which/, { env: [{ name: 'N', from: login, key: 'nul' }] }],
  [/Secret "login" has no key "pass"; it has nul, token/, { env: [{ name: 'P', from: login, key: 'pass' }] }],
  [/ConfigMap "login" was not found/, { envFrom: [{ from: { kind: 'ConfigMap', name: 'login' } }] }],
  [/has no command/, { command: [] }],
  [/runAsNonRoot, but would run as root/, { runAsNonRoot: true }],
  [/"Alpine" is not an image reference/, { image: 'Alpine' }],
])('refuses with %s', async (message, more) => {
  expect(await specFor(more)).toEqual({ message: expect.stringMatching(message) });
});

test("a later container's missing Secret is found before the first runs", async () => {
  const { run } = await testDriver();
  const pod = await run(podOf([shell('a', 'true'), shell('b', 'true', { after: ['a'], envFrom: [{ from: login }] })]));
  expect(pod).toMatchObject({ outcome: 'error', errorCause: 'config', events: [], containers: [{}, { blamed: true }] });
});
