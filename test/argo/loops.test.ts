import { expect, test } from 'vitest';
import { acting, call, echo, simulateFrom } from './simulation.ts';
import { dag, gives, nodeOf, passing, steps, takes } from './workflows.ts';

test.each([
  [{ withItems: ['a (b)', 1.5, true] }, ['a (b)', '1.5', 'true'], ['(0:a b)', '(1:1.5)', '(2:true)']],
  [{ withItems: [{ os: 'x', n: [1] }] }, ['{"n":[1],"os":"x"}'], ['(0:n:[1],os:x)']],
  [{ withItems: [['a', 2]] }, ['["a",2]'], ['(0:[a 2])']],
  [{ withItems: ['{{workflow.name}}'] }, ['wf'], ['(0:wf)']],
  [
    { withParam: ' [1.10, 12345678901234567890, "a\\nb"] ' },
    ['1.10', '12345678901234567890', 'a\nb'],
    ['(0:1.10)', '(1:12345678901234567890)', '(2:a\\nb)'],
  ],
  [
    { withParam: '[{"__proto__": {"2": 0, "1": "a, b:}"}}]' },
    ['{"__proto__":{"2":0,"1":"a, b:}"}}'],
    ['(0:__proto__:{"2":0,"1":"a, b:}"})'],
  ],
  [{ withParam: '{{=toJson(map(1..2, # * 2))}}' }, ['2', '4'], ['(0:2)', '(1:4)']],
  [{ withSequence: { count: 2, start: 9 } }, ['9', '10'], ['(0:9)', '(1:10)']],
  [{ withSequence: { start: 1, end: -1 } }, ['1', '0', '-1'], ['(0:1)', '(1:0)', '(2:-1)']],
  [{ withSequence: { start: 10, count: 1, format: 'u%03X%%' } }, ['u00A%'], ['(0:u00A%)']],
])('%j', async (loop, items, suffixes) => {
  const { said, pods } = await simulateFrom(steps('main', [echo('each', '{{item}}', loop)]));
  expect(said).toEqual(items);
  expect(pods.map(({ label }) => label)).toEqual(suffixes.map((suffix) => `each${suffix}`));
});

test('the fields of a map are read by tag or by expression, and `when` is tested for each item', async () => {
  const withItems = [
    { n: 1, word: 'say "one"' },
    { n: 2, word: 'two' },
  ];
  const { said, phases } = await simulateFrom(
    steps('main', [echo('each', '{{item.word}} {{=asInt(item.n) + 1}}', { withItems, when: '{{item.n}} < 2' })]),
  );
  expect(said).toEqual(['say "one" 2']);
  expect(phases['each(1:n:2,word:two)']).toBe('Skipped');
});

test('a field that one item lacks is an error for that item', async () => {
  const { status } = await simulateFrom(
    steps('main', [echo('each', '{{item.a}}', { withParam: '[{"a": 1}, {"b": 2}]' })]),
  );
  expect(nodeOf(status, 'each(1:b:2)')).toMatchObject({
    phase: 'Error',
    message: expect.stringContaining('"item.a" is not defined'),
  });
});

test.each([steps, dag])('an empty loop is one skipped node', async (body) => {
  const { phase, status } = await simulateFrom(body('main', [call('each', 'pass', { withParam: '[]' })]));
  expect(phase).toBe('succeeded');
  expect(nodeOf(status, 'each')).toMatchObject({ type: 'Skipped', phase: 'Skipped' });
});

test('a list that is not JSON is an error that quotes it, unless the loop is skipped', async () => {
  const main = (more) =>
    steps('main', [echo('a', "['x']"), call('each', 'pass', { withParam: '{{steps.a.outputs.result}}', ...more })]);
  expect(nodeOf((await simulateFrom(main({}))).status, 'each').message).toContain(
    `"withParam" is not a JSON list: "['x']"`,
  );
  expect(await simulateFrom(main({ when: 'false' }))).toMatchObject({ phase: 'succeeded' });
});

test('a computed sequence past the limit is refused before any item starts', async () => {
  const { pods, message } = await simulateFrom(
    steps('main', [call('each', 'pass', { withSequence: { count: '{{=2000000}}' } })]),
  );
  expect([pods, message]).toEqual([[], expect.stringContaining('at most 1000000 items')]);
});

const value = '{{inputs.parameters.value}}';
const make = acting(
  'make',
  {
    say: value,
    write: value,
    sleep: '{{inputs.parameters.seconds}}',
    exit: `{{=inputs.parameters.value == '0' ? 1 : 0}}`,
  },
  { ...takes('value', 'seconds'), outputs: { parameters: [gives('x')] } },
);

function gather(values, reference) {
  const withItems = values.map((each, index) => ({ value: each, seconds: 9 - index }));
  const each = call('each', 'make', {
    withItems,
    continueOn: { failed: true },
    ...passing({ value: '{{item.value}}', seconds: '{{item.seconds}}' }),
  });
  return simulateFrom(steps('main', [each, echo('all', `{{steps.each.outputs.${reference}}}`)]), [make]);
}

test.each([
  [['1', '0', '"b"', '{ "c": 1.0 }'], 'result', '[1,"b",{"c":1.0}]'],
  [['1', '0', '2'], 'parameters.x', '["1","2"]'],
  [['[1]', '{"a": 2}'], 'parameters.x', '[[1],{"a":2}]'],
  [['[1]', 'b'], 'parameters.x', '["[1]","b"]'],
  [['a', 'b'], 'parameters', '[{"x":"a"},{"x":"b"}]'],
  [['0'], 'parameters.x', '[]'],
])('of %j, the items that succeeded give %s in item order', async (values, reference, gathered) => {
  expect((await gather(values, reference)).said.at(-1)).toBe(gathered);
});

test('an empty loop gathers an empty list, unless something stands in for its outputs', async () => {
  const text =
    "{{steps.each.outputs.result}} {{steps.each.outputs.parameters.x}} {{=steps.each.outputs.result ?? 'none'}}";
  const each = call('each', 'make', { withParam: '[]', ...passing({ value: 1, seconds: 1 }) });
  expect((await simulateFrom(steps('main', [each, echo('all', text)]), [make])).said).toEqual(['[] [] none']);
});

test('a gathered result must be JSON', async () => {
  expect(await gather(['word'], 'result')).toMatchObject({
    phase: 'failed',
    message: expect.stringContaining('gathered as JSON, but one is "word"'),
  });
});
