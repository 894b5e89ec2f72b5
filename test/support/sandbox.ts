// Drives the sandbox runtime directly, below the pod driver.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { afterAll, expect, onTestFinished } from 'vitest';
import { type ContainerSpec, type Pod, type PodSpec } from '../../src/pod/index.ts';
import { createSandbox, sandboxProblem } from '../../src/runtimes/sandbox/index.ts';
import { removeTree } from '../../src/system/index.ts';

export const never = new AbortController().signal;
export const isRoot = process.getuid?.() === 0;
export const AS_NOBODY = ['setpriv', '--reuid=65534', '--regid=65534', '--clear-groups'];

type Settings = Partial<Omit<ContainerSpec, 'env' | 'image'>> & { image?: string; env?: object };

/** One per test file. Its folder's name holds every character that means something to `mount`. */
export async function sandboxFixture() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'windlass a,b:c\\#é-')));
  afterAll(() => removeTree(folder));
  const folders = { cacheFolder: join(folder, 'cache'), scratchFolder: join(folder, 'scratch') };
  const newFolder = () => mkdtempSync(join(folder, 'test-'));

  /** A runtime that is closed when the test ends. */
  function open(defaultImage: string, hasDaemons = false) {
    const warnings: string[] = [];
    const runtime = createSandbox({ ...folders, hasDaemons, warn: (message) => warnings.push(message) });
    onTestFinished(() => runtime.close());
    const pod = (spec: Partial<PodSpec> = {}) =>
      runtime.createPod({ hostname: 'pod', folder: newFolder(), serves: false, hostAliases: [], ...spec }, never);

    async function start(script: string, { image: reference = defaultImage, env, ...rest }: Settings = {}, into?: Pod) {
      const image = await runtime.prepareImage(reference, never);
      const variables = new Map([...image.env, ...Object.entries(env ?? {})]);
      const spec = { name: 'step', image, argv: ['sh', '-ec', script], env: variables, mounts: [], ...rest };
      const output = { stdout: '', stderr: '' };
      const listener = (stream: keyof typeof output, chunk: Uint8Array) => void (output[stream] += String(chunk));
      const container = await (into ?? (await pod())).start(spec, listener, never);
      const printed = (text: string) => eventually(() => output.stdout + output.stderr).toContain(text);
      return { container, output, printed };
    }

    async function run(...args: Parameters<typeof start>) {
      const { container, output } = await start(...args);
      return { code: await container.exited, container, ...output };
    }
    return { runtime, warnings, pod, start, run };
  }

  /** Runs `body` in another process, in its own session, with the sandbox's and the images' exports in scope. */
  function spawnEngine(body: string, wrapper: string[] = []) {
    const contents = `
      import { createSandbox, sandboxProblem } from './runtimes/sandbox/index.ts';
      import { buildOnce, unpackOciImage } from './images/index.ts';
      const folders = ${JSON.stringify(folders)};
      const never = new AbortController().signal;
      ${body}`;
    const resolveDir = join(import.meta.dirname, '../../src');
    const { outputFiles } = buildSync({
      stdin: { contents, resolveDir },
      write: false,
      bundle: true,
      format: 'esm',
      platform: 'node',
    });
    const [program, ...args] = [...wrapper, process.execPath, '--input-type=module'];
    const child = spawn(program, args, { detached: true, stdio: ['pipe', 'pipe', 'inherit'] });
    child.stdin.end(outputFiles[0].text);
    onTestFinished(() => void child.kill('SIGKILL'));
    let output = '';
    child.stdout.on('data', (chunk) => (output += chunk));
    const printed = (text: string) => eventually(() => output).toContain(text);
    return { pid: child.pid!, printed, finished: once(child, 'close').then(() => output) };
  }

  return { problem: await sandboxProblem(folders), folders, newFolder, open, spawnEngine };
}

export const eventually = <T>(value: () => T) => expect.poll(value, { timeout: 60_000, interval: 10 });

/** Empty for a process that has ended, even if nobody has reaped it. */
export function commandLineOf(pid: number | string): string {
  try {
    return readFileSync(`/proc/${pid}/cmdline`, 'utf8');
  } catch {
    return '';
  }
}

export function processesNaming(text: string): string[] {
  return readdirSync('/proc').filter((pid) => /^\d+$/.test(pid) && commandLineOf(pid).includes(text));
}

/** Runs test files again under `wrapper`, and fails unless some ran and all passed. */
export async function expectToPassUnder(wrapper: string[], files: string[], env: object = {}): Promise<void> {
  const vitest = ['node_modules/vitest/vitest.mjs', 'run', '--configLoader=native', '--no-cache', '--reporter=verbose'];
  const [program, ...args] = [...wrapper, process.execPath, ...vitest, ...files];
  const options = { env: { ...process.env, HOME: '/nonexistent', NO_COLOR: '1', ...env } };
  const [failure, output] = await new Promise<[unknown, string]>((resolve) =>
    execFile(program, args, options, (error, stdout, stderr) => resolve([error, stdout + stderr])),
  );
  expect(failure === null, output).toBe(true);
  expect(output).toMatch(/Tests +\d+ passed/);
}
