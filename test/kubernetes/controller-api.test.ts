import { execFile, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { chromium } from 'playwright-core';
import { beforeAll, describe, test } from 'vitest';
import { browserOptions } from '../page/browser.ts';
import {
  BUSYBOX,
  conditionOf,
  eventually,
  inTurn,
  nodeOf,
  pausing,
  shell,
  task,
  workflowOf,
} from '../support/cluster-runs.ts';
import { kubeconfig } from '../support/cluster.ts';
import { useController } from '../support/controller.ts';

const { cluster, start, of, when, create, ended, gone } = useController('controller-api');
const { namespace } = cluster;
const python = process.env.WINDLASS_TEST_PYTHON ?? 'python3';
const workflows = `workflows/${namespace}`;
const RUNS = ['workflows', 'pipelineruns', 'taskruns'];
const allow = (verbs: string, resources: string[]) => ({
  apiGroups: ['', 'argoproj.io', 'tekton.dev'],
  verbs: verbs.split(' '),
  resources,
});
/** Neither may read a journal, or write a Tekton run's status. */
const RIGHTS = {
  writer: [
    allow('get list watch create update patch delete', [...RUNS, 'workflowtemplates']),
    allow('get', ['pods/log', 'secrets']),
  ],
  reader: [allow('get list watch', RUNS)],
  stranger: [],
};
const tokens: Record<string, string> = {};
let url = '';

beforeAll(async () => {
  if (kubeconfig === '') return;
  for (const [name, rules] of Object.entries(RIGHTS)) {
    await create('ServiceAccount', name);
    await create('Role', name, { rules });
    await create('RoleBinding', name, {
      roleRef: { kind: 'Role', name },
      subjects: [{ kind: 'ServiceAccount', name }],
    });
    const path = `/api/v1/namespaces/${namespace}/serviceaccounts/${name}/token`;
    tokens[name] = (await cluster.client.request({ method: 'POST', path, body: { spec: {} } })).status.token;
  }
  await (await start(['--allow-network', '127.0.0.1'])).said('this replica leads');
  // The one that serves only stands by.
  const replica = await start(['--serve', '0', '--allow-network', '127.0.0.1']);
  ({ url } = await replica.said('the API and the page are served'));
}, 300_000);

function as(name: string) {
  /** A path that doesn't start with a slash is under /api/v1. */
  const request = (method: string, path: string, body?: unknown) =>
    fetch(url + (path.startsWith('/') ? path : `/api/v1/${path}`), {
      method,
      headers: { authorization: `Bearer ${tokens[name] ?? name}` },
      ...(body !== undefined && { body: JSON.stringify(body) }),
    });
  const attempt = async (method: string, path: string, body?: unknown) => {
    const response = await request(method, path, body);
    return { http: response.status, ...JSON.parse(await response.text()) };
  };
  const api = async (method: string, path: string, body?: unknown) => {
    const answer = await attempt(method, path, body);
    if (answer.http !== 200) throw new Error(`${method} ${path}: ${JSON.stringify(answer)}`);
    return answer;
  };
  const text = async (path: string) => (await request('GET', path)).text();
  async function* stream(path: string) {
    let rest = '';
    for await (const part of (await request('GET', path)).body!.pipeThrough(new TextDecoderStream())) {
      const lines = (rest + part).split('\n');
      rest = lines.pop()!;
      for (const line of lines) if (line) yield JSON.parse(line);
    }
  }
  return { attempt, api, text, stream };
}
const [writer, reader, stranger] = [as('writer'), as('reader'), as('stranger')];
const submit = (name: string, spec: object, labels = {}) =>
  writer.api('POST', workflows, { workflow: { metadata: { name, labels }, spec } });
const waits = (name: string, node: string) =>
  when('Workflow', name, (workflow) => nodeOf(workflow, node)?.phase === 'Running');
const asking = pausing('ask', undefined, { outputs: { parameters: [{ name: 'word', valueFrom: { supplied: {} } }] } });
const instant = workflowOf([pausing('main', '0')]);

describe.concurrent("a controller's API", { timeout: 240_000 }, () => {
  test('lets Hera create, wait and read logs', async ({ expect, skip }) => {
    skip(
      spawnSync(python, ['-I', '-c', 'import hera']).status !== 0,
      'set WINDLASS_TEST_PYTHON to a Python that has Hera',
    );
    const script = join(import.meta.dirname, 'controller-api.py');
    const args = ['-I', script, url, namespace, BUSYBOX];
    const env = { ...process.env, no_proxy: '127.0.0.1', WRITER: tokens.writer, READER: tokens.reader };
    const { stdout } = await promisify(execFile)(python, args, { env });
    expect(stdout).toBe('the reader is refused\nSucceeded\nthrough\n');
  });

  test('gives each token what Kubernetes does, and no more', async ({ expect }) => {
    const spec = workflowOf([pausing('classified')]);
    const template = { metadata: { name: 'kept' }, spec };
    await writer.api('POST', `workflow-templates/${namespace}`, { template });
    const { metadata } = await submit('guarded', { workflowTemplateRef: { name: 'kept' } }, { secret: 'yes' });
    await waits('guarded', 'guarded');
    const [run, page] = [`${workflows}/guarded`, `/api/page/runs/${metadata.uid}`];

    expect(await as('no-token').attempt('GET', run)).toMatchObject({ http: 401, code: 16 });
    expect(await reader.api('GET', run)).toMatchObject({ status: { phase: 'Running' } });
    for (const verb of ['stop', 'resume', 'resubmit'])
      expect(await reader.attempt('PUT', `${run}/${verb}`, {}), verb).toMatchObject({ http: 403, code: 7 });
    expect(await reader.attempt('DELETE', run)).toMatchObject({ http: 403 });
    expect(await reader.text(`${run}/log`)).toContain('may not get pods/log');
    expect(await writer.text(`${page}/sources`)).toContain('classified');
    expect(await reader.text(`${page}/sources`)).toMatch(/^(?!.*classified).*Workflow\/guarded/);
    for await (const { view } of writer.stream(page)) {
      expect(await reader.text(`${page}/sources?view=${view}`)).not.toContain('classified');
      break;
    }
    const linted = {
      workflow: { metadata: { name: 'x' }, spec: { workflowTemplateRef: { name: 'kept' }, entrypoint: 'classifie' } },
    };
    expect(await writer.text('archived-workflows-label-keys')).toContain('secret');
    expect((await writer.attempt('POST', `${workflows}/lint`, linted)).message).toContain('classified');
    expect(JSON.stringify(await stranger.attempt('POST', `${workflows}/lint`, linted))).not.toContain('classified');

    for (const path of [run, workflows, 'workflows', 'archived-workflows-label-keys', '/api/page/runs'])
      expect(await stranger.attempt('GET', path), path).toMatchObject({ http: 403 });
    expect(await stranger.text(`workflow-events/${namespace}`)).toMatch(/^{"error":{"grpc_code":7/);
    expect(await stranger.text(page)).toMatch(/^{"code":5,(?!.*guarded)/);
    expect(await stranger.api('GET', '/api/page/session')).toMatchObject({ namespaces: [] });
    expect(await reader.api('GET', '/api/page/session')).toMatchObject({
      subject: `system:serviceaccount:${namespace}:reader`,
      namespaces: [namespace],
    });
    expect((await writer.attempt('GET', 'workflows/default')).message).toContain('does not serve');

    await writer.api('DELETE', run);
    await gone('Workflow', 'guarded');
    await writer.api('PUT', `workflow-templates/${namespace}/kept`, { template: { ...template, spec: instant } });
    expect((await writer.api('GET', `workflow-templates/${namespace}`)).items).toMatchObject([
      { spec: { entrypoint: 'main' } },
    ]);
    await writer.api('DELETE', `workflow-templates/${namespace}/kept`);
  });

  test('refuses what could not run, and keeps no dry run', async ({ expect }) => {
    const attempt = (spec: object, more = {}) =>
      writer.attempt('POST', workflows, { workflow: { metadata: { name: 'unmade' }, spec }, ...more });
    expect(await attempt({ ...instant, entrypoint: 'mian' })).toMatchObject({
      http: 400,
      message: expect.stringMatching(/Workflow\/unmade:\d+/),
    });
    expect(await attempt({ workflowTemplateRef: { name: 'absent' } })).toMatchObject({ http: 400 });
    expect(await attempt(instant, { serverDryRun: true })).toMatchObject({ http: 200 });
    expect(await of('Workflow').find('unmade')).toBeUndefined();
    const { metadata } = await create('Workflow', 'invalid', { spec: { ...instant, entrypoint: 'mian' } });
    await ended('Workflow', 'invalid');
    expect(await reader.text(`/api/page/runs/${metadata.uid}/nodes/unrecorded`)).toContain('there is no template');
    expect(await writer.attempt('PUT', `${workflows}/invalid/retry`, {})).toMatchObject({ http: 400, code: 9 });
  });

  test('lists by pages and labels, watches, and resubmits', async ({ expect }) => {
    const chosen = 'listOptions.labelSelector=set=paged';
    for (const name of ['page-a', 'page-b']) await submit(name, instant, { set: 'paged' });
    await ended('Workflow', 'page-a');
    const again = (await writer.api('PUT', `${workflows}/page-a/resubmit`, {})).metadata.name;
    const succeeded = new Set();
    for await (const { result } of reader.stream(`workflow-events/${namespace}?${chosen}`)) {
      if (result.object.status?.phase === 'Succeeded') succeeded.add(result.object.metadata.name);
      if (succeeded.size === 3) break;
    }
    for (const more of ['', ',workflows.argoproj.io/phase=Succeeded']) {
      const list = `workflows?${chosen}${more}&listOptions.limit=2`;
      const first = await reader.api('GET', list);
      const second = await reader.api('GET', `${list}&listOptions.continue=${first.metadata.continue}`);
      const names: string[] = [...first.items, ...second.items].map(({ metadata }) => metadata.name);
      expect(names.sort()).toEqual(['page-a', again, 'page-b']);
      expect(second.metadata.continue).toBeUndefined();
    }
  });

  test('fails a waiting node, retries, and resumes with a value', async ({ expect }) => {
    await submit('asked', workflowOf([inTurn('ask'), asking]));
    const [run, nodeFieldSelector] = [`${workflows}/asked`, 'displayName=ask'];
    await waits('asked', 'ask');
    await writer.api('PUT', `${run}/stop`, { nodeFieldSelector, message: 'not today' });
    expect(nodeOf(await ended('Workflow', 'asked'), 'ask')).toMatchObject({ phase: 'Failed', message: 'not today' });
    await writer.api('PUT', `${run}/retry`, {});
    await waits('asked', 'ask');
    await writer.api('PUT', `${run}/set`, { nodeFieldSelector, outputParameters: '{"word":"yes"}' });
    await writer.api('PUT', `${run}/resume`, {});
    const done = await ended('Workflow', 'asked');
    expect(done.status.phase).toBe('Succeeded');
    expect(nodeOf(done, 'ask').outputs.parameters).toMatchObject([{ name: 'word', value: 'yes' }]);
    expect(await writer.attempt('PUT', `${run}/retry`, {})).toMatchObject({ http: 400, code: 9 });
  });

  test('follows, cancels and retries a PipelineRun', async ({ expect }) => {
    const params = [{ name: 'seconds', value: '600' }];
    const tasks = [task('nap', 'echo asleep; sleep $(params.seconds); echo awake')];
    const run = `pipeline-runs/${namespace}/napping`;
    await writer.api('POST', `pipeline-runs/${namespace}`, {
      pipelineRun: {
        metadata: { name: 'napping' },
        spec: { params, pipelineSpec: { params: [{ name: 'seconds' }], tasks } },
      },
    });
    const lines = [];
    for await (const { result } of writer.stream(`${run}/log?logOptions.follow=true`)) {
      lines.push(result.content);
      expect(await writer.attempt('PUT', `${run}/suspend`, {})).toMatchObject({ http: 501 });
      await writer.api('PUT', `${run}/terminate`, {});
    }
    expect(lines).toEqual(['asleep']);
    expect(conditionOf(await ended('PipelineRun', 'napping')).reason).toBe('Cancelled');
    await writer.api('PUT', `${run}/retry`, { parameters: ['seconds=0'] });
    await when('PipelineRun', 'napping', (object) => conditionOf(object).status === 'True');
    expect(conditionOf(await of('TaskRun').get('napping-nap')).status).toBe('True');
    expect((await writer.text(`${run}/log`)).match(/asleep|awake/g)).toEqual(['asleep', 'awake']);
  });

  // Such a run is often over before the kubelet has said that its containers started.
  test('gives the whole log of a run that has only just ended', async ({ expect }) => {
    const contentOf = async (path: string) => (await writer.text(path)).match(/(?<="content":")\w+/g)?.join(' ');
    for (const name of ['brief-1', 'brief-2', 'brief-3']) {
      await create('PipelineRun', name, { spec: { pipelineSpec: { tasks: [task('say', 'echo one; echo two')] } } });
      const log = `pipeline-runs/${namespace}/${name}/log`;
      const followed = contentOf(`${log}?logOptions.follow=true`);
      const afterwards = ended('PipelineRun', name).then(() => contentOf(log));
      expect(await Promise.all([followed, afterwards])).toEqual(['one two', 'one two']);
    }
  });

  test("fetches an artifact with the caller's right to its Secret", async ({ expect, onTestFinished }) => {
    const bucket = createServer((request, response) =>
      response.end(request.headers.authorization ? 'kept' : 'unsigned'),
    );
    await once(bucket.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void bucket.close());
    await create('Secret', 'login', { stringData: { key: 'value' } });
    const secret = { name: 'login', key: 'key' };
    const http = {
      url: `http://127.0.0.1:${(bucket.address() as AddressInfo).port}/file`,
      auth: { basicAuth: { usernameSecret: secret, passwordSecret: secret } },
    };
    const main = { ...inTurn('rest'), inputs: { artifacts: [{ name: 'given', http }] } };
    await submit('holding', workflowOf([main, pausing('rest', '0')]));
    await ended('Workflow', 'holding');
    const path = `/input-artifacts/${namespace}/holding/holding/given`;
    expect(await writer.text(path)).toBe('kept');
    expect(await reader.attempt('GET', path)).toMatchObject({ http: 403 });
  });

  test('shows a run on the page, with its log, its explanation and a retry', async ({
    expect,
    skip,
    onTestFinished,
  }) => {
    skip(!browserOptions.executablePath, 'Chromium is not on PATH');
    const [browser] = await Promise.all([
      chromium.launch(browserOptions),
      submit('shown', workflowOf([inTurn('break'), shell('break', 'echo it broke $((6 * 7)); exit 3')])),
    ]);
    onTestFinished(() => browser.close());
    const page = await browser.newPage({ baseURL: url });
    page.setDefaultTimeout(120_000);
    const first = await ended('Workflow', 'shown');
    await page.goto('/');
    await page.getByLabel('Token').fill(tokens.writer);
    await page.getByRole('button', { name: 'Sign in' }).click();
    await page.locator('.row-link', { hasText: 'shown' }).click();
    await page.getByRole('treeitem', { name: 'break: Failed', exact: true }).click();
    await page.getByText('it broke 42').first().waitFor();
    const { key } = /[?&/]nodes?[=/](?<key>[\w-]+)/.exec(page.url())!.groups!;
    const explanation = await reader.api('GET', `/api/page/runs/${first.metadata.uid}/nodes/${key}/explanation`);
    expect(explanation.summary).toMatch(/break failed/);
    await page.getByRole('button', { name: 'Retry', exact: true }).click();
    await eventually(
      async () => nodeOf(await of('Workflow').get('shown'), 'break')?.startedAt > nodeOf(first, 'break').startedAt,
    );
  });
});
