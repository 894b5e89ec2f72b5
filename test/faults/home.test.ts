// A home folder that is full, read-only, damaged, too new or crowded.
import { execFile, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { describe, expect, test } from 'vitest';
import { Database } from '../../src/store/database.ts';
import { pipelineRun, script, workflow } from '../support/manifests.ts';
import { bin, project, runtime } from '../support/windlass.ts';
import { processesWith } from './leftovers.ts';

const DESK = '$(workspaces.desk.path)';
const OWN_MOUNTS = process.getuid?.() === 0 ? ['--mount'] : ['--map-root-user', '--mount'];
const canMount = spawnSync('unshare', [...OWN_MOUNTS, 'mount', '-t', 'tmpfs', 'tmpfs', '/mnt']).status === 0;
const refusal = (words) => ({ code: 3, stderr: expect.stringMatching(words) });

describe('a disk', () => {
  /** Runs a script that has mounts of its own, in which `windlass` is followed by its exit status. */
  async function withOwnMounts({ skip }, here, lines) {
    skip(!canMount, 'unshare cannot mount a tmpfs here');
    mkdirSync(here.home, { recursive: true });
    const prelude = 'exec 2>&1; node=$1 bin=$2; windlass() { "$node" "$bin" "$@"; echo "status $?"; }';
    const args = [...OWN_MOUNTS, 'sh', '-c', `${prelude}\n${lines}`, 'sh', process.execPath, bin];
    return (await promisify(execFile)('unshare', args, { cwd: here.folder, env: here.env })).stdout;
  }
  const RUN = `windlass run run.json --runtime ${runtime} --host-tools`;
  const FILL = 'cat /dev/zero > $(workspaces.disk.path)/ballast 2>/dev/null';
  const once = (act) => `[ -e ${DESK}/done ] || { touch ${DESK}/done; ${act}; }; true`;

  test.for([
    ['the log', once(`${FILL}; seq 1 9999; sleep 600`)],
    ['the journal', once(FILL)],
  ])('that fills up under %s halts the run, which goes on when there is room', async ([, middle], context) => {
    const workspaces = [{ name: 'desk' }, { name: 'disk' }];
    const sign = (name) => `echo ${name} >> ${DESK}/trace`;
    const tasks = {
      first: { workspaces, steps: { s: `${sign('first')}; echo early` } },
      middle: { workspaces, runAfter: ['first'], steps: { s: middle } },
      last: { workspaces, runAfter: ['middle'], steps: { s: sign('last') } },
    };
    const here = project({
      'run.json': pipelineRun(tasks, { spec: { workspaces: workspaces.map((each) => ({ ...each, emptyDir: {} })) } }),
    });
    const said = await withOwnMounts(
      context,
      here,
      `mount -t tmpfs -o size=4m tmpfs ../home; mkdir ../home/disk
      ${RUN} -w desk=. -w disk=../home/disk
      rm ../home/disk/ballast; windlass resume demo; windlass logs demo first`,
    );
    expect(said).toMatch(
      /windlass resume demo\nwindlass: .*(no space left|disk is full).*\nstatus 3\n.*demo succeeded.*status 0\n\S+ early\nstatus 0\n$/is,
    );
    expect(readFileSync(join(here.folder, 'trace'), 'utf8')).toBe('first\nlast\n');
    expect(processesWith(here.home)).toEqual([]);
  });

  test('that is full or read-only from the start is named, and nothing runs', async (context) => {
    const here = project({ 'run.json': workflow([script('main', 'echo ran')]) });
    const said = await withOwnMounts(
      context,
      here,
      `mount -t tmpfs -o size=2m tmpfs ../home
      mount -o remount,bind,ro ../home; ${RUN}
      mount -o remount,bind,rw ../home; ${RUN} >/dev/null 2>&1
      mount -o remount,bind,ro ../home; ${RUN}
      mount -o remount,bind,rw ../home; cat /dev/zero > ../home/ballast 2>/dev/null; ${RUN}
      rm ../home/ballast; windlass list`,
    );
    expect(said.split(/status \d+\n/)).toEqual([
      expect.stringMatching(/^windlass: .*read-only.*WINDLASS_HOME.*\n$/),
      expect.stringMatching(/^windlass: .*must be writable.*WINDLASS_HOME.*\n$/),
      expect.stringMatching(/^windlass: .*free some space.*\n$/),
      expect.stringMatching(/^NAME.*\nflow .*Succeeded.*\n$/),
      '',
    ]);
    expect(said.match(/(?<=status )\d+/g)).toEqual(['3', '3', '3', '0']);
  });
});

describe('a home', () => {
  async function used(...options) {
    const lines = ['one', 'two', 'three'].map((word) => [word, `echo ${word}`]);
    const here = project({ 'run.json': pipelineRun({ a: { steps: Object.fromEntries(lines) } }) });
    await (options.length > 0 ? here.windlass('run', 'run.json', ...options) : here.run('run.json'));
    const path = join(here.home, 'windlass.db');
    const change = (sql) => {
      const database = new Database(path, 0);
      database.exec(sql);
      database.close();
    };
    return { ...here, path, change };
  }

  test('whose database is cut short, or is of a newer format, is refused and left as it is', async () => {
    const { path, change, windlass } = await used('--runtime', 'mock');
    const expectRefusal = async (words) => {
      const before = readFileSync(path);
      expect(await windlass('run', 'run.json', '--runtime', 'mock')).toMatchObject(refusal(words));
      expect(readFileSync(path).equals(before)).toBe(true);
    };
    change('PRAGMA user_version = 999');
    await expectRefusal(/has format 999.*upgrade windlass/);
    truncateSync(path, statSync(path).size / 2);
    await expectRefusal(/windlass.db: .*damaged; put back a copy/);
  });

  test.for([
    ['is no JSON', 'UPDATE segments SET events = substr(events, 9) WHERE number = 1'],
    ['makes no sense', `UPDATE segments SET events = '[{"type":"end","key":"nobody"}]' WHERE number = 1`],
    ['is missing', 'DELETE FROM segments WHERE number = 1'],
  ])('with a row of a journal that %s names the run, and lets it be deleted', async ([, damage]) => {
    const { change, windlass } = await used('--runtime', 'mock');
    change(damage);
    const refused = await windlass('resume', 'demo');
    expect(refused).toMatchObject(refusal(/^windlass: the journal of demo in .* is damaged; .*\n$/));
    const [, wayOut] = /"windlass (.*)"/.exec(refused.stderr);
    expect(await windlass(...wayOut.split(' '))).toMatchObject({ code: 0 });
  });

  test('with a hole in a log shows the rest, and says so', async () => {
    const { home, windlass } = await used();
    const path = join(home, 'runs', readdirSync(join(home, 'runs'))[0], 'log');
    const log = readFileSync(path);
    writeFileSync(path, log.fill(0, log.indexOf('one\n') + 4, log.indexOf('one\n') + 30));
    expect(await windlass('logs', 'demo')).toMatchObject({
      code: 0,
      logs: ['one', 'three'],
      stderr: expect.stringMatching(/^\d+ bytes of .* are damaged/),
    });
  });

  test('with a log that is cut short says so', async () => {
    const { home, windlass } = await used();
    const path = join(home, 'runs', readdirSync(join(home, 'runs'))[0], 'log');
    expect(await windlass('logs', 'demo')).toMatchObject({ stderr: '' });
    truncateSync(path, statSync(path).size - 2);
    expect(await windlass('logs', 'demo')).toMatchObject({
      logs: ['one', 'two'],
      stderr: expect.stringMatching(/cut short/),
    });
  });

  test.for([['resume', 'demo'], ['prune']])('whose engine was killed as a run ended is tidied by %s', async (args) => {
    const { home, windlass } = await used();
    const work = join(home, 'runs', readdirSync(join(home, 'runs'))[0], 'work');
    mkdirSync(join(work, 'pods/left'), { recursive: true });
    expect([(await windlass(...args)).code, existsSync(work)]).toEqual([0, false]);
  });

  test('that is new serves twenty processes at once, which take turns at a mutex', async () => {
    const turn = script('main', 'mkdir "$DESK/inside"; echo >> "$DESK/turns"; rmdir "$DESK/inside"', {
      synchronization: { mutexes: [{ name: 'door' }] },
    });
    const here = project();
    turn.script.volumeMounts = [{ name: 'desk', mountPath: '/desk' }];
    turn.script.env = [{ name: 'DESK', value: runtime === 'host' ? here.folder : '/desk' }];
    here.write('run.json', workflow([turn]));
    const ended = await Promise.all(Array.from({ length: 20 }, () => here.run('run.json', '-w', 'desk=.')));
    expect(ended.filter(({ code }) => code !== 0).map(({ stderr }) => stderr)).toEqual([]);
    expect(readFileSync(join(here.folder, 'turns'), 'utf8')).toHaveLength(20);
    expect((await here.windlass('list')).stdout.match(/Succeeded/g)).toHaveLength(20);
  });
});
