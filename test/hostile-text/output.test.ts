// Escape codes in every name, value and file name, and then every command that prints them.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseXml } from '@rgrove/parse-xml';
import { expect, test } from 'vitest';
import { file, parameters, steps, takes, workflow } from '../argo/workflows.ts';
import { needsTerminal, onTerminal } from '../support/terminal.ts';
import { bin, needsSandbox, project, runtime } from '../support/windlass.ts';
import { ACTS_ON_A_TERMINAL, ESCAPE_CODES } from './payloads.ts';

const ODD = `${ESCAPE_CODES}"<&]]>%,:`;
const FILE = `${ODD}\n::error::.yaml`;
const RUN = ['--runtime', runtime, '--host-tools'];

const argo = {
  ...workflow(
    [
      steps('main', [
        { name: 'a', template: 'save', withItems: [ODD], arguments: { parameters: parameters({ p: '{{item}}' }) } },
        [
          { name: 'b', template: 'fail' },
          { name: 'c', template: 'fail', when: '{{workflow.parameters.p}}' },
        ],
      ]),
      {
        name: 'save',
        ...takes('p'),
        container: { image: ODD, command: ['sh', '-c', 'echo "$0" > /tmp/a', '{{inputs.parameters.p}}'] },
        outputs: {
          parameters: [{ name: 'r', valueFrom: { path: '/tmp/a' } }],
          artifacts: [{ name: 'a', path: '/tmp/a' }],
        },
      },
      { name: 'fail', container: { name: ODD, image: 'a', command: ['false'], env: [{ name: `${ODD}=`, value: '' }] } },
    ],
    { arguments: { parameters: parameters({ p: ODD }) } },
  ),
  metadata: { name: ODD, namespace: ODD, labels: { [ODD]: ODD } },
};
const tekton = (apiVersion) => ({
  apiVersion,
  kind: 'PipelineRun',
  metadata: { generateName: ODD },
  spec: {
    pipelineSpec: {
      tasks: [
        {
          name: 'a',
          displayName: ODD,
          matrix: { params: [{ name: 'p', value: [ODD, 'b'] }] },
          taskSpec: { params: [{ name: 'p' }], steps: [{ name: 's', image: ODD, script: 'false' }] },
        },
        {
          name: 'b',
          when: [{ input: ODD, operator: 'in', values: ['b'] }],
          taskSpec: { steps: [{ image: 'a', script: 'true' }] },
        },
      ],
    },
  },
});

/** The home folder's path is hostile too. Each command is given with the exit status that it must have. */
function withCommands(files) {
  const here = project(files);
  const home = join(here.folder, `${ODD} $(touch touched)'\n#\\040`);
  const environment = { WINDLASS_HOME: home, WINDLASS_CACHE: join(home, 'cache') };
  const windlass = async (code: number, ...args: string[]) => {
    const result = await here.start(args, { environment }).ended;
    const printed = result.stdout + result.stderr;
    const words = JSON.stringify(args.filter((arg) => !RUN.includes(arg)));
    expect.soft(result.code, `${words} ${JSON.stringify(printed)}`).toBe(code);
    expect.soft(JSON.stringify(printed.split('\n').filter((line) => ACTS_ON_A_TERMINAL.test(line))), words).toBe('[]');
    expect.soft(printed, words).not.toMatch(/^::error::/m);
    expect(existsSync(join(here.folder, 'touched'))).toBe(false);
    return result;
  };
  return { ...here, windlass };
}

test.for([
  ['Argo', argo],
  ['Tekton', tekton('tekton.dev/v1')],
])('a run of %s, from start to deletion', async ([dialect, manifest], context) => {
  needsSandbox(context);
  const { windlass } = withCommands({ [FILE]: manifest });
  await windlass(1, 'run', FILE, ...RUN);
  for (const command of ['get', 'logs', 'explain', 'resume'])
    await windlass(command === 'resume' ? 1 : 0, command, '@latest');
  await windlass(0, 'explain', '@latest', 'b');
  await windlass(0, 'list');
  await windlass(0, 'complete', '--', 'get', '');
  await windlass(2, 'logs', '@latest', ODD.repeat(2));
  await windlass(2, 'stop', '@latest');
  await windlass(1, 'retry', '@latest');
  const { resource } = await windlass(0, 'get', '@latest', '-o', 'json');
  expect(resource.metadata.name).toContain(ODD);
  await windlass(0, 'get', '@latest', '-o', 'yaml');
  if (dialect === 'Argo') await windlass(0, 'cp', '@latest', ODD);
  for (const format of ['text', 'dot', 'mermaid']) await windlass(0, 'graph', FILE, '-o', format);
  await windlass(0, 'delete', '@latest');
});

test("lint's reports", async () => {
  const faulty = `${JSON.stringify({ ...argo, spec: { ...argo.spec, [ODD]: 1 } })} # ${ODD.replace(/[^ -~\u202e]/g, '')}`;
  const { windlass } = withCommands({ [FILE]: file(tekton(ODD)) + `\n---\n${faulty}\n---\na: ${ODD}\n` });
  await windlass(2, 'lint', FILE);
  const annotations = (await windlass(2, 'lint', FILE, '-o', 'github')).stdout.trimEnd().split('\n');
  for (const line of annotations) expect(line).toMatch(/^::\w+ file=[^:,]+(,\w+=[^:,]+)+::/);
  const [{ results }] = JSON.parse((await windlass(2, 'lint', FILE, '-o', 'sarif')).stdout).runs;
  expect(results).toHaveLength(annotations.length);
  expect(decodeURIComponent(results[0].locations[0].physicalLocation.artifactLocation.uri)).toBe(FILE);
});

test("test's reports", async () => {
  const tests = [
    { name: ODD, mocks: { a: { exitCode: 1, stdout: ODD } }, expect: { tasks: { 'a[0]': { params: { p: 'x' } } } } },
  ];
  const { windlass, folder } = withCommands({
    [FILE]: tekton('tekton.dev/v1'),
    [`${ODD}.test.yaml`]: { files: [FILE], tests },
  });
  await windlass(1, 'test', '--junit', 'junit.xml');
  const xml = readFileSync(join(folder, 'junit.xml'), 'utf8');
  expect(JSON.stringify(parseXml(xml))).toContain('<&]]>');
});

test('what is typed on the command line, and comes back in a message', async () => {
  const old = JSON.stringify(tekton('tekton.dev/v1beta1'), null, 1).replace('"b"', '"\u202e"');
  const { windlass, folder } = withCommands({ [FILE]: argo, [`old${FILE}`]: old });
  mkdirSync(join(folder, ODD));
  await windlass(2, ODD);
  await windlass(2, 'run', `--${ODD}`);
  await windlass(2, 'run', FILE, '--jobs', ODD);
  await windlass(2, 'run', FILE, '-p', `${ODD}=a`, '-w', `${ODD}=${ODD}`, '--only', ODD, ...RUN);
  await windlass(2, 'run', ODD, `${ODD}.absent`);
  await windlass(2, 'get', ODD);
  await windlass(2, 'eval', `int(${JSON.stringify(ODD)}) + ${ODD}`);
  await windlass(1, 'render', FILE);
});

test("on a terminal, a step's own log keeps its colours and nothing else", async (context) => {
  needsTerminal(context);
  const source = String.raw`printf '\033[31mred\033[2J\033]0;title\007\033P$q\033\\\302\2332J end\n'`;
  const here = project({
    'a.yaml': workflow([{ name: 'a', container: { image: 'a', command: ['sh', '-c', source] } }]),
  });
  await here.run('a.yaml');
  const terminal = onTerminal(here, 'logs @latest');
  await terminal.ended;
  expect(terminal.raw()).toBe('[wf] \x1b[31mred2J end\x1b[0m\r\n');
  expect((await here.windlass('logs', '@latest')).stdout).toContain('\x1b[2J\x1b]0;title\x07');
});

test("bash's completion quotes a run's name", async () => {
  const name = "a'$(touch touched)' `touch touched`;*";
  const here = project({ 'a.yaml': { ...workflow([{ name: 'b', suspend: { duration: '0' } }]), metadata: { name } } });
  expect((await here.run('a.yaml')).code).toBe(0);
  const script = `eval "$("$0" completion bash)"; COMP_LINE="$0 get a" COMP_POINT=999; _windlass; eval "printf %s \${COMPREPLY[0]}"`;
  expect(spawnSync('bash', ['-c', script, bin], { cwd: here.folder, env: here.env, encoding: 'utf8' }).stdout).toBe(
    name,
  );
  expect(readdirSync(here.folder)).toEqual(['a.yaml']);
});
