// Runs the built command as a user would, each test in a home and a working folder of its own.
import { spawn } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';
import { chooseRuntime } from '../../src/runtimes/index.ts';
import { removeTree } from '../../src/system/index.ts';

export const repository = fileURLToPath(new URL('../..', import.meta.url));
export const bin = join(repository, 'bin/windlass.js');

export const runtime = await chooseRuntime(['sandbox', 'host'], { scratchFolder: tmpdir() });

/** Skips a test that needs mounts or a root of its own, where only the `host` runtime works. */
export function needsSandbox(context) {
  context.skip(runtime !== 'sandbox', 'the sandbox does not work on this machine');
}

export function scratchFolder() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'windlass-test-')));
  onTestFinished(() => removeTree(folder));
  return folder;
}

export async function until(condition, what = String(condition)) {
  for (const giveUpAt = Date.now() + 60_000; !(await condition()); await delay(20)) {
    if (Date.now() > giveUpAt) throw new Error(`gave up waiting for ${what}`);
  }
}

/** `files` maps names to text, or to objects that are written as JSON. */
export function project(files: Record<string, unknown> = {}) {
  const root = scratchFolder();
  const [folder, home] = [join(root, 'project'), join(root, 'home')];
  mkdirSync(folder);
  const write = (name: string, content) => {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    const asIs = typeof content === 'string' || Buffer.isBuffer(content);
    writeFileSync(join(folder, name), asIs ? content : JSON.stringify(content, null, 1));
  };
  for (const [name, content] of Object.entries(files)) write(name, content);
  const env = { ...process.env, WINDLASS_HOME: home, WINDLASS_CACHE: join(root, 'cache'), NO_COLOR: '1' };

  /** Starts the command. `ended` gives its output; `printed` waits for some text in it. */
  const start = (args: string[], { input = '', environment = {} } = {}) => {
    const child = spawn(process.execPath, [bin, ...args], { cwd: folder, env: { ...env, ...environment } });
    const output = { stdout: '', stderr: '' };
    child.stdout.setEncoding('utf8').on('data', (text) => (output.stdout += text));
    child.stderr.setEncoding('utf8').on('data', (text) => (output.stderr += text));
    child.stdin.on('error', () => undefined).end(input);
    const closed = new Promise<number | null>((resolve) => child.on('close', resolve));
    const ended = closed.then((code) => resultOf(code, output));
    const kill = (signal: NodeJS.Signals = 'SIGKILL') => {
      child.kill(signal);
      return ended;
    };
    onTestFinished(() => kill().then(() => undefined));
    const printed = (text: string) =>
      until(() => {
        const all = output.stdout + output.stderr;
        if (!all.includes(text) && child.stderr.closed && child.stdout.closed)
          throw new Error(`never printed "${text}":\n${all}`);
        return all.includes(text);
      }, `"${text}"`);
    return { child, ended, printed, kill };
  };
  const runArguments = (args: string[]) => ['run', ...args, '--runtime', runtime, '--host-tools', '-o', 'json'];
  return {
    folder,
    home,
    env,
    write,
    start,
    windlass: (...args: string[]) => start(args).ended,
    startRun: (...args: string[]) => start(runArguments(args)),
    run: (...args: string[]) => start(runArguments(args)).ended,
  };
}

function resultOf(code: number | null, { stdout, stderr }) {
  const lines: string[] = `${stdout.startsWith('{') ? '' : stdout}${stderr}`
    .split('\n')
    .filter((line) => line.startsWith('['));
  return {
    code,
    stdout: stdout as string,
    stderr: stderr as string,
    /** What the steps printed, as `[label] line`. */
    lines,
    /** The same without labels. */
    logs: lines.map((line) => line.replace(/^\[.*?\] /, '')),
    /** The last resource printed by `-o json`. */
    get resource() {
      if (!stdout.startsWith('{')) throw new Error(`no resource was printed:\n${stderr}`);
      return JSON.parse(stdout.split(/^(?=\{)/m).at(-1));
    },
  };
}

/** Runs one file, `test.yaml`, on this machine's tools. */
export function runYaml(content, ...args: string[]) {
  return project({ 'test.yaml': content }).run('test.yaml', ...args);
}
