import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { needsSandbox, until } from '../support/windlass.ts';
import { shell, TOKEN } from '../support/server.ts';
import { visit, workflow } from './visit.ts';

const HTML = '<img src=x onerror=alert(1)>';

const PIPELINE_RUN = `apiVersion: tekton.dev/v1
kind: PipelineRun
metadata: { name: release }
spec:
  pipelineSpec:
    tasks:
      - name: version
        taskSpec:
          results: [{ name: tag }]
          steps: [{ name: tag, image: busybox, script: 'printf v7 > $(results.tag.path)' }]
      - name: test
        retries: 1
        params: [{ name: tag, value: $(tasks.version.results.tag) }]
        taskSpec:
          params: [{ name: tag }]
          steps:
            - { name: prepare, image: busybox, script: echo prepared }
            - { name: check, image: busybox, script: 'sleep 0.2; echo broken; exit 3' }
      - name: beside
        taskSpec: { steps: [{ name: nothing, image: busybox, script: 'true' }] }
    finally:
      - name: tidy
        taskSpec: { steps: [{ name: nothing, image: busybox, script: 'true' }] }
`;

test('a link to a node of a failed run leads, through signing in, to all that is known of it', async (context) => {
  const { page, write, run, node, button, shows, lists } = await visit(context, {}, { signedIn: false });
  write('release.yaml', PIPELINE_RUN);
  const { uid } = (await run('release.yaml')).resource.metadata;
  await page.goto(`/runs/${uid}`);
  const signIn = async (token: string) => {
    await page.getByLabel('Token').fill(token);
    await button('Sign in').click();
  };
  await signIn('wrong');
  await page.getByRole('alert').getByText('not accepted').waitFor();
  await signIn(TOKEN);

  // The failure is chosen unasked.
  await shows('Inputs', 'v7');
  await shows('Attempts', 'Attempt 2');
  await shows('Steps', 'exit code 3');
  await shows('Waits for', 'version');
  await shows('Logs', 'broken');
  await page
    .getByRole('button', { name: /^release.yaml:/ })
    .first()
    .click();
  await page.locator('.source [data-marked=true]', { hasText: /name: (test|check)/ }).waitFor();
  await button('Graph').click();
  await page.getByRole('button', { name: /prepare/ }).click();
  expect(await page.getByRole('log').innerText()).not.toContain('broken');

  await page.getByRole('tree').press('ArrowLeft');
  await shows('Outputs', 'v7');
  const link = page.url();
  expect(link).not.toContain(TOKEN);
  await page.goto(link);
  expect(await node('version: Succeeded').getAttribute('aria-selected')).toBe('true');

  await page.keyboard.press('t');
  await node('test: Failed, on the critical path').waitFor();
  await node('beside: Succeeded').waitFor();
  await page.getByLabel('Only the critical path').check();
  expect(await node('beside: Succeeded').count()).toBe(0);

  await page.getByRole('link', { name: 'Runs' }).click();
  await lists('release');
  await button('Sign out').click();
  await page.getByLabel('Token').waitFor();
});

test('a log is live, coloured, searchable and never HTML, and only what is in view is drawn', async (context) => {
  const { page, server, restart, open, node, button, shows } = await visit(context);
  const source = `printf '\\033[31m%s\\033[0m\\n' '${HTML}'; seq -f 'line %g' 20000; sleep 600`;
  const tasks = [
    { name: 'print', template: 'print' },
    { name: 'later', template: 'print', depends: 'print' },
  ];
  await open(workflow('logs', [{ name: 'main', dag: { tasks } }, shell('print', source)]));
  await node('later: Not started').waitFor();
  await node('print: Running').click();
  await shows('Logs', 'line 20000');
  expect(await page.locator('.line-of-text').count()).toBeLessThan(100);

  const search = page.getByLabel('Search the log');
  await search.fill('LINE 1234');
  await search.press('Enter');
  await shows('Logs', '2/11');
  await page.locator('[data-marked=true]').getByText('line 1234', { exact: true }).waitFor();
  await search.fill('onerror');
  expect(await page.getByText('<img src=x').getAttribute('style')).toContain('--ansi-1');
  expect(await page.locator('main img').count()).toBe(0);

  const [download] = await Promise.all([page.waitForEvent('download'), page.getByLabel('Download the log').click()]);
  expect(readFileSync(await download.path(), 'utf8').split('\n')).toHaveLength(20_002);
  await button('Follow').click();
  await shows('Logs', 'line 20000');

  // The step is run again by the next server, and the log goes on from where it was.
  await server.kill('SIGTERM');
  await restart();
  await shows('Logs', '40,002 lines');
});

test('a big fan-out is folded until it is opened or searched, and artifacts can be read', async (context) => {
  needsSandbox(context);
  const { page, open, node, button, shows, reaches } = await visit(context);
  const items = [HTML, ...Array.from({ length: 299 }, (_, index) => `n${index}`)];
  const steps = [
    [{ name: 'make', template: 'make' }],
    [{ name: 'each', template: 'make', withItems: items, when: 'false' }],
  ];
  const outputs = {
    artifacts: [
      { name: 'report', path: '/tmp/site/in/report.html' },
      { name: 'site', path: '/tmp/site', archive: { none: {} } },
    ],
  };
  await open(
    workflow('fan', [
      { name: 'main', steps },
      shell('make', `mkdir -p /tmp/site/in; echo '${HTML}' > /tmp/site/in/report.html`, { outputs }),
    ]),
  );
  await reaches('Succeeded');
  await page.getByText('300 items').waitFor();
  expect(await page.getByRole('treeitem').count()).toBe(2);

  await node('make: Succeeded').click();
  await page.getByRole('button', { name: 'report output' }).click();
  await shows('Artifacts', HTML);
  const unpacked = async (name: string, ...members: string[]) => {
    const [download] = await Promise.all([page.waitForEvent('download'), page.getByLabel(`Download ${name}`).click()]);
    return execFileSync('tar', ['-xOf', await download.path(), ...members], { encoding: 'utf8' });
  };
  expect(await unpacked('report')).toBe(`${HTML}\n`);
  expect(await unpacked('site', 'site/in/report.html')).toBe(`${HTML}\n`);

  await button('Open each').click();
  await page.getByRole('treeitem', { name: '<img src=x' }).waitFor();
  await page.keyboard.press('/');
  await page.keyboard.type('n298');
  await page.keyboard.press('Enter');
  await node('each(299:n298): Skipped').waitFor();
  expect(await page.locator('main img').count()).toBe(0);
});

test('the list is live, filtered and paged, and outlasts a restart of the server', async (context) => {
  const { page, post, server, restart, button, lists } = await visit(context);
  await page.getByText('No runs yet').waitFor();
  const start = (name: string, suspend = {}) =>
    post('submit', { namespace: 'default', text: JSON.stringify(workflow(name, [{ name: 'main', suspend }])) });
  await start('waits');
  await lists('waits');
  const names = Array.from({ length: 50 }, (_, index) => `quick-${index}`);
  for (const name of names) await start(name, { duration: '0' });
  await lists(...names.toReversed());
  await page.getByRole('link', { name: 'Older' }).click();
  await lists('waits');
  await page.getByRole('searchbox').fill('k-49');
  await lists('quick-49');
  await page.getByLabel('Kind').selectOption('TaskRun');
  await page.getByRole('link', { name: 'Clear the filters' }).click();
  await button('Suspended').click();
  await lists('waits');

  await server.kill('SIGTERM');
  await page.getByText('Disconnected').waitFor();
  await restart();
  await start('another');
  await lists('another', 'waits');
  await until(async () => (await page.getByText('Disconnected').count()) === 0);
  await page.goto('/runs/no-such-run');
  await page.getByRole('heading', { name: 'Not found' }).waitFor();
});
