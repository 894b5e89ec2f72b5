import { expect, test } from 'vitest';
import { inTurn, shell } from '../support/server.ts';
import { visit, workflow } from './visit.ts';

const GATE = {
  name: 'gate',
  suspend: {},
  inputs: { parameters: [{ name: 'target', default: 'staging', enum: ['staging', 'production'] }] },
  outputs: {
    parameters: [
      { name: 'target', valueFrom: { supplied: {} } },
      { name: 'note', valueFrom: { supplied: {}, default: 'looks fine' } },
    ],
  },
};

test('an approval is answered with its form, and a stopped run is retried', async (context) => {
  const { page, open, post, node, button, shows, reaches } = await visit(context);
  const uid = await open(workflow('ship', [inTurn('gate'), GATE, shell('tidy', 'true')], { onExit: 'tidy' }));
  await reaches('Suspended');
  await button('Stop').click();
  await page.getByRole('dialog').getByRole('button', { name: 'Stop' }).click();
  await node('gate: Failed').waitFor();
  await node('onExit: Succeeded').waitFor();

  await button('Retry').click();
  await button('Review').click();
  expect(await node('onExit: Succeeded').count()).toBe(0);
  const [target, note] = [page.getByLabel('target', { exact: true }), page.getByLabel('note', { exact: true })];
  expect([await target.inputValue(), await note.inputValue()]).toEqual(['staging', 'looks fine']);
  const key = new URL(page.url()).searchParams.get('node');
  const refused = await post(`runs/${uid}/nodes/${key}/resume`, { values: [{ name: 'target', value: 'moon' }] });
  expect([refused.status(), (await refused.json()).message]).toEqual([400, expect.stringContaining('choose from')]);

  await target.selectOption('production');
  await button('Resume').click();
  await reaches('Succeeded');
  await shows('Outputs', 'production');
  await shows('Outputs', 'looks fine');
});

test('a run is paused, resumed, terminated and deleted', async (context) => {
  const { page, open, node, button, reaches } = await visit(context);
  await open(workflow('slow', [inTurn('nap'), shell('nap', 'sleep 600'), shell('tidy', 'true')], { onExit: 'tidy' }));
  const confirm = async (verb: string) => {
    await button(verb).click();
    await page.getByRole('dialog').getByRole('button', { name: verb }).click();
  };
  await node('nap: Running').waitFor();
  await button('Pause').click();
  await reaches('Paused');
  await button('Resume').click();
  await reaches('Running');
  await confirm('Terminate');
  await reaches('Failed');
  expect(await node('onExit: Succeeded').count()).toBe(0);
  await confirm('Delete');
  await page.getByText('No runs yet').waitFor();
});

const PIPELINE = `apiVersion: tekton.dev/v1
kind: Pipeline
metadata: { name: greet }
spec:
  params:
    - { name: who, description: Whom to greet }
    - { name: word, enum: [hello, hi], default: hello }
    - { name: more, type: array, default: [] }
  workspaces: [{ name: scratch }]
  tasks:
    - name: say
      params: [{ name: words, value: [$(params.word), $(params.who), '$(params.more[*])'] }]
      taskSpec:
        params: [{ name: words, type: array }]
        steps: [{ name: echo, image: busybox, command: [echo], args: ['$(params.words[*])'] }]
`;

test("a Pipeline's form has its parameters, and shows a fault beside the field", async (context) => {
  const { page, button, shows } = await visit(context, { 'greet.yaml': PIPELINE });
  await page.getByRole('link', { name: 'Templates' }).click();
  await page.getByRole('link', { name: 'Start greet' }).click();
  await page.getByLabel('who').fill('there');
  await page.getByLabel('word').selectOption('hi');
  await page.getByLabel('more').fill('not a list');
  await page.locator('.field', { hasText: 'more' }).getByText('takes an array').waitFor();
  await page.getByLabel('more').fill('["again"]');
  await button('Start').click();
  await shows('Logs', 'hi there again');
  await page.goto('/templates');
  await page.getByRole('link', { name: 'History of greet' }).click();
  await page.getByRole('link', { name: /^greet-/ }).waitFor();
});

test('pasted YAML has its faults marked, and is started, or saved if it holds no run', async (context) => {
  const { page, button, shows } = await visit(context);
  await page.getByRole('link', { name: 'New run' }).click();
  await button('Use an example').click();
  const editor = page.getByLabel('YAML');
  const example = await editor.inputValue();
  await editor.fill(example.replace('depends: greet', 'depends: gret'));
  await page.locator('.editor-line', { hasText: 'depends: gret' }).getByText('no task "gret"').waitFor();
  expect(await button('Start').isDisabled()).toBe(true);
  await button('Line 18').click();
  await page.keyboard.type('g');
  expect(await editor.inputValue()).toContain('depends: ggret');
  await editor.fill(example);
  await editor.press('Control+Enter');
  await shows('Logs', 'Hello, Lagos');

  await page.goto('/submit');
  const { spec, ...head } = workflow('yearly', [shell('main', 'true')]);
  await editor.fill(
    JSON.stringify({ ...head, kind: 'CronWorkflow', spec: { schedules: ['@yearly'], workflowSpec: spec } }),
  );
  await button('Save').click();
  await page.getByRole('row', { name: '@yearly' }).locator('time').waitFor();
  await button('Pause').click();
  await page.getByRole('cell', { name: 'Paused' }).waitFor();
});
