import fc from 'fast-check';
import { expect, test } from 'vitest';
import { dag, steps, workflow } from '../argo/workflows.ts';
import { essenceOf } from '../support/simulation.ts';
import { named, never, pipelineRun } from '../tekton/build.ts';
import { SAY, say, sayTask, Stage } from './stage.ts';

const SIZE = 6;
const oneIn = (count) => fc.nat(count - 1).map((roll) => roll === 0);
const shape = fc.record({
  word: fc.constantFrom('x', 'y'),
  reads: fc.nat(SIZE),
  follows: fc.nat(SIZE),
  items: fc.option(fc.uniqueArray(fc.constantFrom('p', 'q', 'r'), { minLength: 1 }), { freq: 2 }),
  isOff: oneIn(6),
  isNested: oneIn(3),
  isGone: oneIn(8),
});
const shapes = fc.array(shape, { minLength: SIZE, maxLength: SIZE });

/** Only a plain task that runs has a result to read. */
function tasksOf(all) {
  return all.flatMap(({ word, reads, follows, isGone, ...rest }, index) => {
    const exists = (other) => other < index && (other === 0 || !all[other].isGone);
    const isPlain = ({ items, isOff, isNested }) => !items && !isOff && !isNested;
    const read = exists(reads) && isPlain(all[reads]) ? `t${reads}` : undefined;
    const needs = [...new Set([read ?? [], exists(follows) ? `t${follows}` : []].flat())];
    return isGone && index > 0 ? [] : [{ ...rest, name: `t${index}`, text: `${index}${word}`, read, needs }];
  });
}

function asArgo(all) {
  const inner = steps(
    'inner',
    [say('in', '{{inputs.parameters.text}}'), say('out', '{{steps.in.outputs.parameters.r}}!')],
    { inputs: SAY.inputs },
  );
  const tasks = tasksOf(all).map(({ name, text, read, needs, items, isOff, isNested }) =>
    say(name, `${text}${read ? `<{{tasks.${read}.outputs.parameters.r}}>` : ''}${items ? '{{item}}' : ''}`, {
      dependencies: needs,
      ...(items && { withItems: items }),
      ...(isOff && { when: 'false' }),
      ...(isNested && { template: 'inner' }),
    }),
  );
  const bye = { name: 'bye', container: { image: 'actor', args: ['{{workflow.status}}'] } };
  return workflow([dag('main', tasks), inner, SAY, bye], { onExit: 'bye' });
}

function asTekton(all) {
  const tasks = tasksOf(all).map(({ name, text, read, needs, items, isOff, isNested }) =>
    sayTask(name, `${text}${read ? `<$(tasks.${read}.results.r)>` : ''}`, {
      runAfter: needs,
      ...(items && { matrix: { params: named({ text: items.map((item) => text + item) }) } }),
      ...(isOff && { when: never }),
      ...(isNested && { retries: 1 }),
    }),
  );
  return pipelineRun({ tasks, finally: [sayTask('bye', '$(tasks.status)')] });
}

test.for([
  ['Argo', asArgo],
  ['Tekton', asTekton],
])('%s: a run that fails, is edited, retried and killed ends as a clean run does', async ([, build]) => {
  const edits = fc.array(
    fc.option(shape, { freq: 2 }).chain((one) => oneIn(2).map((is) => (is ? one : null))),
    { minLength: SIZE, maxLength: SIZE },
  );
  const picks = fc.array(fc.nat(), { minLength: 1, maxLength: 3 });
  const scenario = fc.record({
    first: shapes,
    edits,
    picks,
    morePicks: picks,
    crashAt: fc.nat(12),
    isEdited: fc.boolean(),
  });
  await fc.assert(
    fc.asyncProperty(scenario, async ({ first, edits, picks, morePicks, crashAt, isEdited }) => {
      const before = build(first);
      const after = isEdited ? build(first.map((old, index) => edits[index] ?? old)) : before;
      const clean = new Stage();
      const [old, wanted] = [await new Stage().start(before), await clean.start(after)];
      const among = ({ ran }, numbers) => numbers.map((number) => ran[number % ran.length]);

      const stage = new Stage();
      const broken = among(old, picks);
      const failure = await stage.start(before, { broken });
      const alsoBroken = among(wanted, morePicks);
      const second = await stage.retry(after, { broken: alsoBroken });
      await stage.retry(undefined, { crash: { at: crashAt, how: 'before' } });
      await stage.resume();
      expect(essenceOf(stage.history)).toEqual(essenceOf(clean.history));
      if (isEdited) return;
      const repeated = second.ran.filter((text) => failure.ran.includes(text) && !broken.includes(text));
      expect(repeated.filter((text) => /^\d/.test(text))).toEqual([]);
    }),
    { numRuns: 15 },
  );
});
