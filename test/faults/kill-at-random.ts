// The built command under kill -9, for any runtime.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { expect } from 'vitest';
import { withStore } from '../../src/engine/index.ts';
import { pipelineRun } from '../support/manifests.ts';
import { project, until } from '../support/windlass.ts';
import { Chance } from './chance.ts';

const [TASKS, LANES] = [8, 2];

/** Chains side by side, in which each step signs the trace, and hands on a word by a volume or by a result. */
function relay(image, mark) {
  const taskAt = (index) => {
    const before = index < LANES ? '' : `$(tasks.t${index - LANES}.results.word)`;
    const signed = (step) => `echo t${index}/${step} >> $(workspaces.desk.path)/trace`;
    const steps = {
      write: `${signed('write')}; printf '${before}${index}' > $(workspaces.pad.path)/word`,
      pass: `${signed('pass')}; cat $(workspaces.pad.path)/word > $(results.word.path); echo passed`,
    };
    const workspaces = [{ name: 'desk' }, { name: 'pad' }];
    return [`t${index}`, { workspaces, steps, step: { image, env: [{ name: 'MARK', value: mark }] } }];
  };
  const workspaces = ['desk', 'pad'].map((name) => ({ name, emptyDir: {} }));
  const run = pipelineRun(Object.fromEntries(Array.from({ length: TASKS }, (_, index) => taskAt(index))), {
    spec: { workspaces },
  });
  const { pipelineSpec } = run.spec;
  for (const { taskSpec } of pipelineSpec.tasks) taskSpec.results = [{ name: 'word' }];
  pipelineSpec.results = [1, 2].map((back) => ({ name: `r${back}`, value: `$(tasks.t${TASKS - back}.results.word)` }));
  return run;
}

function finishedSteps(store) {
  const run = store.runs.find('demo');
  const nodes = run ? [...store.historyOf(run).nodes.values()] : [];
  const results = nodes.flatMap(
    ({ pod, containers }) => pod?.containers ?? [...(containers?.values() ?? [])].flatMap(({ result }) => result ?? []),
  );
  return run && results.map(({ label }) => label);
}

/** Kills one engine after another, and lets the last finish. `afterKill` is given the text that marks the run's processes. */
export async function killAtRandom({ options, image = 'alpine', kills, afterKill }) {
  const chance = new Chance(Number(process.env.SEED ?? 1));
  const here = project({ 'desk/trace': '' });
  here.write('run.json', relay(image, here.home));
  const trace = () => readFileSync(join(here.folder, 'desk/trace'), 'utf8').match(/.+/g) ?? [];
  let finished;
  for (let left = Number(process.env.KILLS ?? kills); ; left--) {
    const before = trace().length;
    const first = ['run', 'run.json', '-w', 'desk=desk', ...options];
    const engine = here.start([...(finished ? ['resume', 'demo'] : first), '-o', 'json']);
    if (left > 0) {
      const due = before + chance.below(4);
      await until(() => trace().length >= due || engine.child.exitCode !== null);
      await delay(chance.below(due === before ? 400 : 25));
      await engine.kill();
      await afterKill?.(here.home);
    }
    const ended = await engine.ended;
    const signed = trace().slice(before);
    expect(signed.filter((step) => finished?.includes(step))).toEqual([]);
    finished = await withStore(finishedSteps, here.home);
    if (ended.code === null) continue;

    expect(ended).toMatchObject({ code: 0 });
    expect(ended.resource.status.results.map(({ value }) => value)).toEqual(['1357', '0246']);
    expect(new Set(finished)).toEqual(new Set(trace()));
    expect(new Set((await here.windlass('logs', 'demo')).lines).size).toBe(TASKS);
    expect(readdirSync(join(here.home, 'runs'), { recursive: true }).filter((path) => path.endsWith('/work'))).toEqual(
      [],
    );
    return here;
  }
}
