// What a shell in a failed step must do on every runtime that has one.
import { spawnSync } from 'node:child_process';
import { expect, onTestFinished, test } from 'vitest';
import { secret } from '../support/manifests.ts';
import { needsTerminal, onTerminal } from '../support/terminal.ts';
import { project } from '../support/windlass.ts';
import { pipelineRun } from '../tekton/build.ts';

const TOKEN = 'a-token-of-some-length';

/** `flags` choose the runtime. */
export function testShells(flags: string[], image: string) {
  const failing = {
    name: 'fail',
    image,
    workingDir: '$(workspaces.w.path)/deep',
    env: [
      { name: 'TOKEN', valueFrom: { secretKeyRef: { name: 'login', key: 'token' } } },
      { name: 'RESULT', value: '$(results.r.path)' },
    ],
    script: 'echo shared > file; echo own > "$HOME/file"; printf pod > $(results.r.path); exit 3',
  };
  const workspaces = [{ name: 'w' }];
  const task = (name, step) => ({ name, workspaces, taskSpec: { results: [{ name: 'r' }], steps: [step] } });
  const content = (more = {}) =>
    pipelineRun(
      { workspaces, tasks: [task('build', failing)], ...more },
      { workspaces: [{ name: 'w', volumeClaimTemplate: { spec: {} } }] },
    );
  const open = (more?) => {
    const here = project({ 'run.json': content(more), 'secret.json': secret('login', { token: TOKEN }) });
    onTestFinished(() => here.windlass('delete', '--all').then(() => undefined));
    return here;
  };
  const failedRun = async () => {
    const here = open();
    expect((await here.windlass('run', 'run.json', 'secret.json', ...flags)).code).toBe(1);
    return here;
  };

  test("a command has the step's variables, folder and files, and its own input and exit code", async () => {
    const here = await failedRun();
    const script = 'cat file "$HOME/file" "$RESULT"; echo " $TOKEN"; cat; echo warned >&2; exit 7';
    const ran = await here.start(['shell', '@latest', '--', 'sh', '-c', script], { input: 'typed\n' }).ended;
    expect(ran).toMatchObject({ code: 7, stdout: `shared\nown\npod ${TOKEN}\ntyped\n` });
    expect(ran.stderr).toContain('warned');
    expect(spawnSync('grep', ['-rlF', '-D', 'skip', TOKEN, here.home], { encoding: 'utf8' }).stdout).toBe('');
    expect((await here.windlass('shell', '@latest', 'build/fail', '--', 'no-such-program')).code).toBe(127);
  });

  test("on a terminal, Ctrl-C, Ctrl-Z and the window's size reach what runs in the shell", async (context) => {
    needsTerminal(context);
    const terminal = onTerminal(await failedRun(), 'shell @latest');
    await terminal.shows('build/fail, which exited with code 3');
    await terminal.shows('script-step-fail');
    terminal.type('echo "$(cat file)-$((6 * 7))"\n');
    await terminal.shows('shared-42');
    terminal.resize(33, 101);
    terminal.type('until [ "$(stty size)" = "33 101" ]; do sleep 0.05; done; echo "size-$((1 + 1))"\n');
    await terminal.shows('size-2');
    const nap = `sh -c 'trap "echo back-\\$((2 + 2))" CONT; echo nap-$((1 + 2)); while :; do read -r line; done'\n`;
    terminal.type(nap);
    await terminal.shows('nap-3');
    terminal.type('\x1a');
    await terminal.shows('Stopped');
    terminal.type('fg\n');
    await terminal.shows('back-4');
    terminal.type('\x03');
    await terminal.shows('^C');
    terminal.type('exit 5\n');
    expect((await terminal.ended).code).toBe(5);
  });

  test('--shell-on-failure opens before the clean-up, and the run goes on afterwards', async (context) => {
    needsTerminal(context);
    const tidy = task('tidy', { name: 's', image, script: 'cd $(workspaces.w.path)/deep; cat note; rm file' });
    const words = ['run run.json secret.json --shell-on-failure', ...flags.map((flag) => `'${flag}'`)];
    const terminal = onTerminal(open({ finally: [tidy] }), words.join(' '));
    await terminal.shows('This is a shell in build/fail');
    terminal.type('echo "$(cat file)-$(cat "$HOME/file")" > note; exit\n');
    await terminal.shows('[tidy/s] shared-own');
    expect((await terminal.ended).code).toBe(1);
  });
}
