// Random Tekton pipelines. Unless one is `racy`, timing can't change what becomes of any of its tasks.
import { argsFor } from '../support/actors.ts';
import { declared, named, pipelineRun, when } from '../tekton/build.ts';

const TEXT = '$(params.text)';
const step = (name, acts, more = {}) => ({ name, image: 'actor', command: ['act'], args: argsFor(acts), ...more });

export function randomPipeline(chance, isRacy) {
  const author = { chance, isRacy };
  const spec = pipeline(author, 0, true);
  if (isRacy && chance.oneIn(3))
    return pipelineRun(spec, { timeouts: { pipeline: '20s', tasks: `${1 + chance.below(9)}s` } });
  if (!chance.oneIn(10)) return pipelineRun(spec);
  // Only the timeout ends this one.
  const runAfter = spec.tasks.map(({ name }) => name);
  spec.tasks.push({ name: 'hang', runAfter, taskSpec: { steps: [step('s', { unready: true })] } });
  return pipelineRun(spec, { timeouts: { pipeline: '50m', tasks: '30m' } });
}

const mayBeIgnored = ({ pipelineSpec, retries }) => !pipelineSpec && !retries;

function pipeline(author, depth, mayFail) {
  const { chance, isRacy } = author;
  const tasks = [];
  /** What a later task can read. */
  const readable = [];
  /** A failure stops whatever has not started, so all else comes before or after a task that ends in one. */
  let neck;
  for (let index = 0, count = 1 + chance.below(depth > 0 ? 3 : 5); index < count; index++) {
    const name = `t${index}`;
    const fails = mayFail && chance.oneIn(5);
    const isNested = depth === 0 && chance.oneIn(8);
    const read = readable.length > 0 && !chance.oneIn(3) ? chance.pick(readable) : '';
    const task = isNested
      ? { name, pipelineSpec: pipeline(author, 1, fails) }
      : taskOf(author, name, name + read, fails);
    const after = [neck, tasks.length > 0 && chance.oneIn(2) && chance.pick(tasks).name];
    if (fails && mayBeIgnored(task) && chance.oneIn(2)) task.onError = 'continue';
    else if (fails && !isRacy) [neck] = [name, after.push(...tasks.map((other) => other.name))];
    if (chance.oneIn(6)) task.when = when(chance.pick(['on', 'off']), 'on');
    tasks.push({ ...task, runAfter: [...new Set(after.filter(Boolean))] });
    if (!isNested && !task.matrix && (isRacy || !task.onError)) readable.push(`$(tasks.${name}.results.r)`);
  }
  return { tasks, ...endingOf(author, tasks, readable, mayFail) };
}

function endingOf(author, tasks, readable, mayFail) {
  const { chance } = author;
  const closing = (index) => {
    const text = chance.pick(['$(tasks.status)', `$(tasks.${chance.pick(tasks).name}.status)`, ...readable]);
    return taskOf(author, `f${index}`, text, mayFail && chance.oneIn(6));
  };
  const results = readable.slice(-1).map((value) => ({ name: 'last', value }));
  return { results, ...(chance.oneIn(2) && { finally: chance.some(2, closing) }) };
}

function taskOf({ chance }, name, text, fails) {
  const retries = chance.oneIn(4) ? 2 : 0;
  const steps = chance.some(3, (index) => {
    const acts = { say: TEXT, write: `${TEXT}.`, sleep: chance.below(3) };
    if (retries) Object.assign(acts, { try: '$(context.task.retry-count)', flaky: chance.below(3) });
    if (index > 0 && chance.oneIn(8)) return step(`s${index}`, { exit: 3 }, { onError: 'continue' });
    return step(`s${index}`, acts, index > 0 && chance.oneIn(8) ? { when: when('off', 'on') } : {});
  });
  const trouble = fails && chance.pick(['exit', 'error', 'step timeout', 'task timeout']);
  const acts = { exit: { exit: 1 }, error: { error: 'no such image' } }[trouble] ?? { unready: true };
  if (trouble)
    steps.splice(
      chance.below(steps.length + 1),
      0,
      step('bad', acts, trouble === 'step timeout' ? { timeout: '2s' } : {}),
    );
  const sidecars = chance.oneIn(8) ? [step('side', {})] : [];
  return {
    name,
    ...(retries && { retries }),
    taskSpec: { params: declared('text'), results: declared('r'), steps, sidecars },
    ...(chance.oneIn(5)
      ? { matrix: { params: named({ text: [`${text}p`, `${text}q`] }) } }
      : { params: named({ text }) }),
    // Enough for the longest steps and a timeout, once.
    ...((trouble === 'task timeout' || chance.oneIn(5)) && { timeout: '9s' }),
  };
}
