// Someone who follows the manual: one bash, a git checkout of the examples, and an empty home folder.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { stripVTControlCharacters } from 'node:util';
import { expect, onTestFinished } from 'vitest';
import { checkOut } from '../support/checkout.ts';
import { bin, repository, scratchFolder, until } from '../support/windlass.ts';
import { firstMissing, type Command, type SavedFile } from './steps.ts';

const NOBODY_LISTENS = 'http://127.0.0.1:1';

/** The commands that no test can run as a page has them. Whatever follows one after `&&` is run. */
export const NOT_RUN = new Map([
  ['npm ci', 'It would replace the packages under these tests. test/install.test.ts runs it in a fresh clone.'],
  ['npm test', 'It is what runs this test.'],
]);

export const opensShell = (command: string) => /^windlass shell (?!.* -- )|--shell-on-failure/.test(command);

export function newReader(variables: Record<string, string | undefined> = {}) {
  const root = scratchFolder();
  const [folder, home, programs] = ['clone', 'home', 'programs'].map((name) => join(root, name));
  for (const each of [folder, home, programs]) mkdirSync(each);
  cpSync(join(repository, 'examples'), join(folder, 'examples'), { recursive: true });
  checkOut(folder, `${NOBODY_LISTENS}/team/shop.git`);
  symlinkSync(bin, join(programs, 'windlass'));

  const env = {
    PATH: [programs, dirname(process.execPath), process.env.PATH].join(delimiter),
    HOME: home,
    // A page that reaches for a public registry, or for a cluster or engine that the test didn't give it, fails.
    HTTPS_PROXY: NOBODY_LISTENS,
    KUBECONFIG: join(root, 'no-kubeconfig'),
    DOCKER_HOST: `unix://${root}/no-engine`,
    ...variables,
  };
  const bash = spawn('bash', ['-o', 'pipefail'], {
    cwd: folder,
    env,
    detached: true,
    stdio: ['pipe', 'pipe', 'ignore'],
  });
  const closed = once(bash, 'close');
  const statuses = createInterface(bash.stdout)[Symbol.asyncIterator]();
  bash.stdin.write('trap : TERM\n');
  onTestFinished(async () => {
    if (bash.exitCode !== null) return;
    process.kill(-bash.pid!, 'SIGTERM');
    bash.stdin.end('wait\n');
    await closed;
  });

  let count = 0;
  async function type({ place, command, status, shown }: Command) {
    const [script, log] = [join(root, `${++count}.sh`), join(root, `${count}.log`)];
    const parts = command.split(' && ').filter((part) => !NOT_RUN.has(part));
    writeFileSync(script, `${parts.join(' && ')}\n`);
    const start = opensShell(command) ? `script -qec 'bash ${script}' /dev/null <<<exit` : `. '${script}' </dev/null`;
    bash.stdin.write(`${start} >'${log}' 2>&1; echo $?\n`);
    const ended = Number((await statuses.next()).value);
    const output = () => stripVTControlCharacters(readFileSync(log, 'utf8')).replaceAll('\r', '');
    // What a command in the background shows is what the reader waits for.
    if (command.endsWith('&')) await until(() => !firstMissing(shown, output())).catch(() => undefined);
    const got = { status: ended, missing: firstMissing(shown, output()) };
    expect(got, `${place}: ${command}\n${output()}`).toEqual({ status, missing: undefined });
  }

  return {
    folder,
    /** Sets up something that a page takes for granted. */
    prepare: (command: string) => type({ place: 'preparing', command, status: 0, shown: [] }),
    follow: async (steps: (Command | SavedFile)[]) => {
      for (const step of steps) {
        if ('file' in step) writeFileSync(join(folder, step.file), step.text);
        else await type(step);
      }
    },
  };
}
