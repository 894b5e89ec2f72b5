import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { prepare, Simulation } from '../support/simulation.ts';
import { project } from '../support/windlass.ts';
import { acting, call, CAST, echo, nap, quit, reportOf, simulate } from './simulation.ts';
import { dag, gives, globalsOf, passing, phasesOf, shell, steps, takes, workflow } from './workflows.ts';

/** Loses each commit in turn, and resumes. The random workflows of test/faults cover what timing can't change. */
async function afterEveryCrash(content, check) {
  const version = await prepare(content);
  for (let at = 0; ; at++) {
    const simulation = new Simulation(version);
    if (await simulation.run({ crash: { at, how: 'before' }, lastsMs: 1 })) return expect(at).toBeGreaterThan(3);
    await simulation.run();
    check(await reportOf(simulation));
  }
}

const set = acting(
  'set',
  { write: '{{inputs.parameters.text}}' },
  { ...takes('text'), outputs: { parameters: [gives('x', { globalName: 'g' })] } },
);

test.each([
  [
    'an exit handler',
    [
      steps('main', [call('a', 'fail')]),
      steps('tidy', [echo('b', '{{workflow.status}}'), echo('c', '{{=len(workflow.failures) > 9}}')]),
    ],
    { onExit: 'tidy' },
  ],
  [
    'failFast',
    [dag('main', [quit('a', '{{item}}', { withItems: [0, 1, 0] })], { failFast: true, parallelism: 1 })],
    {},
  ],
  ['a deadline', [steps('main', [nap('a', 3), nap('b', 999)])], { activeDeadlineSeconds: 100, onExit: 'pass' }],
  [
    'global outputs',
    [
      steps('main', [
        call('a', 'set', passing({ text: 1 })),
        echo('b', '{{workflow.outputs.parameters.g}}'),
        call('c', 'set', passing({ text: 2 })),
      ]),
      set,
    ],
    { parallelism: 1 },
  ],
  [
    'a hook that waits for a global output',
    [steps('main', [call('a', 'set', passing({ text: 1 })), call('c', 'set', passing({ text: 2 }))]), set],
    { hooks: { seen: { expression: 'workflow.outputs.parameters.g == "1"', template: 'pass' } } },
  ],
  [
    'a dag whose daemon dies',
    [
      dag('main', [call('db', 'server'), nap('a', 9, { depends: 'db' }), call('b', 'pass', { depends: 'db && a' })]),
      acting('server', { sleep: 2 }, { daemon: true }),
    ],
    {},
  ],
  [
    'daemons',
    [
      steps('main', [
        [call('db', 'server'), call('more', 'server', { withItems: [1] })],
        nap('a', 1),
        echo('b', '{{steps.db.status}}'),
      ]),
      acting('server', {}, { daemon: true }),
    ],
    {},
  ],
])('a crash at any commit inside %s changes no result', async (_, templates, spec) => {
  const content = workflow([...templates, ...CAST], spec);
  const summary = ({ phase, phases, said, status }) => ({
    phase,
    phases,
    said: new Set(said),
    globals: globalsOf(status),
  });
  const expected = summary(await simulate(content));
  await afterEveryCrash(content, (result) => expect(summary(result)).toEqual(expected));
});

test('chance is not rolled again for an input, a parameter or the items of a loop', async () => {
  const both = '{{inputs.parameters.id}} {{workflow.parameters.run}} {{item}}';
  const each = echo('each', '{{workflow.name}}', {
    withParam: '{{=toJson([sprig.uuidv4()])}}',
    hooks: { exit: { template: 'echo', ...passing({ text: both }) } },
  });
  const inner = steps(
    'inner',
    [echo('first', '{{inputs.parameters.id}} {{workflow.parameters.run}}'), each],
    takes('id'),
  );
  const main = steps('main', [call('inner', 'inner', passing({ id: '{{=sprig.uuidv4()}}' }))]);
  await afterEveryCrash(
    workflow([main, inner, ...CAST], passing({ run: '{{=sprig.uuidv4()}}' })),
    ({ said, phases }) => {
      const item = /^each\(0:(.*)\)$/m.exec(Object.keys(phases).join('\n'))![1];
      expect(said.at(-1)).toBe(`${said[0]} ${item}`);
    },
  );
});

test('the real command resumes after kill -9 inside a loop, a retry, a hook and an exit handler', async () => {
  const { folder, write, startRun, start } = project();
  const gate = (name) => `echo "${name}" >> "{{outputs.parameters.book.path}}"`;
  const source = `${gate('{{inputs.parameters.who}}')}
    cd "$(dirname "{{outputs.parameters.book.path}}")"
    case {{inputs.parameters.who}} in try0) exit 1 ;; item1 | try1 | hook | exit)
      [ -e {{inputs.parameters.who}} ] || { echo "waiting in {{inputs.parameters.who}}"; sleep 100; } ;;
    esac`;
  const more = {
    ...takes('who'),
    outputs: { parameters: [{ name: 'book', valueFrom: { path: '/work/book' } }] },
    script: { volumeMounts: [{ name: 'work', mountPath: '/work' }] },
  };
  const visit = (name, who, rest = {}) => call(name, 'visit', { ...passing({ who }), ...rest });
  const done = { expression: 'steps.last.status == "Succeeded"', template: 'visit', ...passing({ who: 'hook' }) };
  const main = steps(
    'main',
    [
      visit('each', 'item{{item}}', { withSequence: { count: 3 } }),
      call('again', 'retried', passing({ who: 'try{{retries}}' })),
      visit('last', 'last', { hooks: { done } }),
    ],
    { parallelism: 1 },
  );
  const templates = [
    main,
    shell('visit', source, more),
    shell('retried', source, { ...more, retryStrategy: { limit: 1 } }),
  ];
  write('test.yaml', workflow(templates, { hooks: { exit: { template: 'visit', ...passing({ who: 'exit' }) } } }));

  let engine = startRun('test.yaml', '-w', `work=${folder}`);
  for (const place of ['item1', 'try1', 'hook', 'exit']) {
    await engine.printed(`waiting in ${place}`);
    await engine.kill();
    writeFileSync(join(folder, place), '');
    engine = start(['resume', 'wf', '-o', 'json']);
  }
  const { code, resource } = await engine.ended;
  expect(code).toBe(0);
  expect(readFileSync(join(folder, 'book'), 'utf8').trim().split('\n').join(' ')).toBe(
    'item0 item1 item1 item2 try0 try1 try1 last hook hook exit exit',
  );
  expect(phasesOf(resource)).toMatchObject({
    'again(0)': 'Failed',
    'again(1)': 'Succeeded',
    'last.hooks.done': 'Succeeded',
  });
});
