// The requests here are those that Argo's own command-line client makes in its HTTP mode.
import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { inTurn, nodeOf, serving, shell, workflow } from '../support/server.ts';
import { needsSandbox, project, until } from '../support/windlass.ts';

const SSE = { accept: 'text/event-stream' };
const gate = { name: 'gate', suspend: {} };
const namesIn = ({ items }) => items.map(({ metadata }) => metadata.name);

test('a workflow as Go writes it is created, waited for, read and deleted', async () => {
  const { api, attempt, stream, request } = await serving();
  const empties = { inputs: {}, outputs: {}, metadata: {} };
  const container = { name: '', image: 'alpine', command: ['echo', 'no', '0644'], resources: {} };
  const body = workflow({ generateName: 'go-', creationTimestamp: null }, [{ name: 'main', ...empties, container }], {
    arguments: {},
  });
  const status = { startedAt: null, finishedAt: null };
  const created = await api('POST', 'workflows/team?', {
    namespace: 'team',
    workflow: { ...body.workflow, status },
    createOptions: {},
  });
  const { name, uid } = created.metadata;
  expect(created).toMatchObject({
    kind: 'Workflow',
    metadata: { name: expect.stringMatching(/^go-\w{5}$/), namespace: 'team' },
  });

  const watch = `workflow-events/team?listOptions.fieldSelector=metadata.name%3D${name}&listOptions.resourceVersion=0`;
  const types: string[] = [];
  for await (const { type, object } of stream(watch, SSE)) {
    types.push(type);
    if (object.status.finishedAt) break;
  }
  expect(types.join(' ')).toMatch(/^ADDED( MODIFIED)*$/);

  const log = `workflows/team/${name}//log?logOptions.container=main`;
  const message = JSON.stringify({ result: { content: 'no 0644', podName: name } });
  expect(await (await request('GET', log, undefined, SSE)).text()).toBe(`data: ${message}\n\n`);
  expect(await (await request('GET', log)).text()).toBe(`${message}\n`);
  expect(await api('GET', 'workflows/team/@latest?fields=metadata.uid,status.phase')).toEqual({
    metadata: { uid },
    status: { phase: 'Succeeded' },
  });
  expect((await api('GET', `workflows/team/${name}?fields=-status.nodes`)).status).not.toHaveProperty('nodes');

  expect(await api('DELETE', `workflows/team/${name}?deleteOptions.dryRun=All`)).toEqual({});
  expect(await api('DELETE', `workflows/team/${name}`)).toEqual({});
  const gone = { status: 404, code: 5, message: `workflows.argoproj.io "${name}" not found` };
  expect(await attempt('GET', `workflows/team/${name}`)).toEqual(gone);
  expect(await attempt('GET', watch)).toEqual(gone);
});

test("what is wrong is refused in upstream's error body, and starts nothing", async () => {
  const { api, attempt } = await serving();
  const good = workflow('one', [gate]);
  const answers = await Promise.all([1, 2, 3].map(() => attempt('POST', 'workflows/a', good)));
  const exists = { status: 409, code: 6, message: 'workflows.argoproj.io "one" already exists' };
  expect(answers.filter(({ code }) => code)).toEqual([exists, exists]);
  await api('POST', 'workflows/b', good);
  expect((await api('POST', 'workflows/c', { ...good, serverDryRun: true })).metadata.uid).toBeTruthy();

  const typo = workflow('two', [shell('main', 'echo {{workflow.nmae}}')]);
  for (const path of ['workflows/a', 'workflows/a/lint']) {
    expect(await attempt('POST', path, typo)).toMatchObject({
      status: 400,
      code: 3,
      message: expect.stringMatching(/^Workflow\/two:\d+:\d+: error: .*nmae/),
      diagnostics: [{ severity: 'error', file: 'Workflow/two', line: expect.any(Number) }],
    });
  }
  const deep = `{"workflow":{"spec":${'{"a":'.repeat(5000)}1${'}'.repeat(5000)}}}`;
  for (const [method, path, body, status, words] of [
    ['POST', 'workflows/a', '{', 400, 'not JSON'],
    ['POST', 'workflows/a', '[]', 400, 'JSON object'],
    ['POST', 'workflows/a', {}, 400, '"workflow"'],
    ['POST', 'workflows/a', deep, 400, 'nested'],
    ['POST', 'workflows/a', { workflow: { metadata: 3 } }, 400, '"metadata" must be an object'],
    ['POST', 'workflows/a', { workflow: { kind: 'Pod' } }, 400, 'takes a Workflow'],
    ['POST', 'workflows/a', workflow('../Up', [gate]), 400, 'is not a name'],
    ['POST', 'workflows/A_', good, 400, 'namespace'],
    ['POST', 'workflows/a', workflow({ name: 'x', namespace: 'b' }, [gate]), 400, 'was sent to "a"'],
    ['POST', 'workflows/a/submit', { resourceKind: 'wftmpl', resourceName: 'no' }, 404, '"no" not found'],
    ['GET', 'workflows/a?listOptions.labelSelector=a%3D%3D%3Db', undefined, 400, 'not a selector'],
    ['GET', 'workflows/a?listOptions.fieldSelector=spec.x%3D1', undefined, 400, 'spec.x'],
    ['GET', 'workflows/a?listOptions.limit=-1', undefined, 400, 'whole number'],
    ['GET', 'workflows/a?listOptions.continue=x', undefined, 400, 'page'],
    ['GET', 'workflows/a/one/log?grep=(', undefined, 400, 'regular expression'],
    ['PUT', 'workflows/a/one/retry', {}, 400, 'still running'],
    ['GET', 'nothing', undefined, 404, 'no route'],
  ] as const) {
    expect(await attempt(method, path, body), path).toMatchObject({ status, message: expect.stringContaining(words) });
  }
  expect(namesIn(await api('GET', 'workflows/'))).toEqual(['one', 'one']);
});

test('lists select and page, and hold the runs of the command line', async () => {
  const typed = { apiVersion: 'argoproj.io/v1alpha1', kind: 'Workflow' };
  const here = project({
    'cli.yaml': { ...typed, ...workflow({ name: 'typed', labels: { n: '9' } }, [shell('main', 'exit 1')]).workflow },
  });
  const { api, finished, stream } = await serving(here);
  const instant = [{ name: 'main', suspend: { duration: '0' } }];
  for (const n of ['1', '2', '3'])
    await api('POST', 'workflows/default', workflow({ name: `job-${n}`, labels: { n } }, instant));
  await finished('workflows/default/job-3');
  const computed = { workflowMetadata: { labelsFrom: { made: { expression: '"x" + "y"' } } } };
  await api('POST', 'workflows/default', workflow('waits', [gate], computed));

  const heard = (async () => {
    for await (const { object } of stream('workflow-events/?listOptions.labelSelector=n%3D9'))
      if (object.status.finishedAt) return object;
  })();
  await here.run('cli.yaml');
  expect((await heard).status.phase).toBe('Failed');

  const list = async (query) => namesIn(await api('GET', `workflows/default?${new URLSearchParams(query).toString()}`));
  for (const [selector, names] of [
    ['n=2', ['job-2']],
    ['n in (1, 9)', ['typed', 'job-1']],
    ['n,n notin (1,2)', ['typed', 'job-3']],
    ['!n', ['waits']],
    ['n>2', ['typed', 'job-3']],
    ['made=xy', ['waits']],
    ['workflows.argoproj.io/completed!=true', ['waits']],
    ['workflows.argoproj.io/phase in (Failed,Running)', ['typed', 'waits']],
    ['constructor', []],
  ] as const) {
    expect(await list({ 'listOptions.labelSelector': selector }), selector).toEqual(names);
  }
  expect(await list({ 'listOptions.fieldSelector': 'metadata.name=ob-', nameFilter: 'Contains' })).toHaveLength(3);
  expect(await list({ 'listOptions.fieldSelector': 'metadata.name=ob-', nameFilter: 'Prefix' })).toEqual([]);
  expect(await list({ createdAfter: '2999-01-01T00:00:00Z' })).toEqual([]);

  const pages: string[][] = [];
  let next = '';
  do {
    const page = await api(
      'GET',
      `workflows/default?listOptions.limit=2&listOptions.continue=${next}&fields=metadata,items.metadata.name`,
    );
    expect(Object.keys(page.items[0])).toEqual(['metadata']);
    pages.push(namesIn(page));
    next = page.metadata.continue;
  } while (next);
  expect(pages).toEqual([['typed', 'waits'], ['job-3', 'job-2'], ['job-1']]);

  const archive = await api('GET', 'archived-workflows?namespace=default&namePrefix=job');
  expect(namesIn(archive)).toEqual(['job-3', 'job-2', 'job-1']);
  expect((await api('GET', 'archived-workflows-label-keys')).items).toEqual(['made', 'n']);
  expect((await api('GET', 'archived-workflows-label-values?listOptions.labelSelector=n')).items).toEqual([
    '1',
    '2',
    '3',
    '9',
  ]);
  expect((await api('GET', 'archived-workflows/?namespace=default&name=job-1')).metadata.name).toBe('job-1');
  await api('DELETE', `archived-workflows/${archive.items[0].metadata.uid}`);
  expect(await list({ 'listOptions.labelSelector': 'n=3' })).toEqual([]);

  const again = await api('PUT', 'workflows/default/typed/resubmit', {});
  expect(again.metadata.labels).toMatchObject({ n: '9', 'workflows.argoproj.io/resubmitted-from-workflow': 'typed' });
  expect((await api('PUT', 'workflows/default/typed/retry', {})).status.phase).toBe('Running');
});

test('suspend, resume, set, stop and terminate', async () => {
  const { api, attempt, when, finished, logs, stream } = await serving();
  const ask = {
    ...gate,
    outputs: { parameters: [{ name: 'answer', valueFrom: { supplied: {} }, globalName: 'answer' }] },
  };
  const templates = [
    inTurn('gate', 'say'),
    ask,
    shell('say', 'echo {{workflow.outputs.parameters.answer}}'),
    shell('bye', 'echo bye'),
  ];
  const start = async (name) => {
    await api('POST', 'workflows/a', workflow(name, templates, { onExit: 'bye' }));
    await when(`workflows/a/${name}`, (run) => nodeOf(run, 'gate')?.outputs);
    return `workflows/a/${name}`;
  };
  const nodeFieldSelector = 'displayName=gate';

  const approved = await start('approved');
  expect((await attempt('PUT', `${approved}/resume`, {})).message).toContain('needs its output parameter "answer"');
  expect(
    (await attempt('PUT', `${approved}/set`, { nodeFieldSelector, outputParameters: '{"x":"1"}' })).message,
  ).toContain('"x"');
  expect((await attempt('PUT', `${approved}/resume`, { nodeFieldSelector: 'displayName=say' })).status).toBe(400);
  const set = await api('PUT', `${approved}/set`, { nodeFieldSelector, outputParameters: '{"answer":"yes"}' });
  expect(nodeOf(set, 'gate').phase).toBe('Running');
  expect((await api('PUT', `${approved}/suspend`, {})).spec.suspend).toBe(true);
  expect((await api('PUT', `${approved}/resume`, {})).spec.suspend).toBeUndefined();
  expect(await logs(`${approved}/log?logOptions.follow=true`)).toEqual(['yes', 'bye']);
  await finished(approved);
  expect((await attempt('PUT', `${approved}/stop`, {})).message).toContain('already finished');

  const denied = await start('denied');
  await api('PUT', `${denied}/stop`, { nodeFieldSelector, message: 'not today' });
  expect(nodeOf(await finished(denied), 'gate')).toMatchObject({ phase: 'Failed', message: 'not today' });
  await api('PUT', `${denied}/retry`, {});
  await when(denied, (run) => nodeOf(run, 'gate')?.phase === 'Running');
  await api('PUT', `${denied}/set`, { nodeFieldSelector, phase: 'Succeeded', outputParameters: '{"answer":"later"}' });
  expect(await logs(`${denied}/log?logOptions.follow=true`)).toEqual(['later', 'bye']);

  for (const [verb, shutdown, lines] of [
    ['stop', 'Stop', ['bye']],
    ['terminate', 'Terminate', []],
  ] as const) {
    const path = await start(verb);
    expect((await api('PUT', `${path}/${verb}`, {})).spec.shutdown).toBe(shutdown);
    expect((await finished(path)).status.phase).toBe('Failed');
    expect(await logs(`${path}/log`)).toEqual(lines);
  }

  const doomed = await start('doomed');
  for await (const { type } of stream('workflow-events/a?listOptions.fieldSelector=metadata.name=doomed')) {
    if (type === 'ADDED') await api('DELETE', doomed);
    if (type === 'DELETED') break;
  }
  expect((await attempt('GET', doomed)).status).toBe(404);
});

test('retry keeps what succeeded, and resubmit starts afresh', async () => {
  const { api, attempt, finished, logs } = await serving();
  const templates = [
    inTurn('first', 'second'),
    shell('first', 'echo first $$$(date +%N)'),
    shell('second', 'echo code {{workflow.parameters.code}}; exit {{workflow.parameters.code}}'),
  ];
  await api(
    'POST',
    'workflows/a',
    workflow('job', templates, { arguments: { parameters: [{ name: 'code', value: '1' }] } }),
  );
  expect((await finished('workflows/a/job')).status.phase).toBe('Failed');
  const [first] = await logs('workflows/a/job/log');

  await api('PUT', 'workflows/a/job/retry', { parameters: ['code=0'] });
  expect((await finished('workflows/a/job')).status.phase).toBe('Succeeded');
  expect(await logs('workflows/a/job/log')).toEqual([first, 'code 0']);
  expect((await attempt('PUT', 'workflows/a/job/retry', {})).status).toBe(400);

  await api('PUT', 'workflows/a/job/retry', { restartSuccessful: true, nodeFieldSelector: 'templateName=first' });
  expect(await logs('workflows/a/job/log?logOptions.follow=true')).not.toContain(first);

  const { metadata } = await api('PUT', 'workflows/a/job/resubmit', { parameters: ['code=7'] });
  expect(metadata.name).toMatch(/^job-\w{5}$/);
  expect(nodeOf(await finished(`workflows/a/${metadata.name}`), 'second').outputs.exitCode).toBe('7');
});

test("logs take Kubernetes' options", async () => {
  const { api, finished, logs, stream } = await serving();
  await api(
    'POST',
    'workflows/a',
    workflow(
      'job',
      [
        inTurn('a', 'b'),
        shell('a', 'seq 1 5'),
        shell('b', 'echo oops >&2', { metadata: { labels: { tier: 'of-{{workflow.name}}' } } }),
      ],
      { podMetadata: { labels: { tier: 'any', team: 'web' } } },
    ),
  );
  const pod = nodeOf(await finished('workflows/a/job'), 'a').id.replace('job-', 'job-a-');
  for (const [query, lines] of [
    [`log?podName=${pod}&logOptions.tailLines=2`, ['4', '5']],
    [`${pod}/log?logOptions.limitBytes=4`, ['1', '2']],
    ['log?logOptions.tailLines=1', ['5', 'oops']],
    ['log?logOptions.tailLines=0', []],
    ['log?grep=(?i)^[2O]', ['2', 'oops']],
    ['log?logOptions.stream=Stderr', ['oops']],
    ['log?logOptions.container=wait', []],
    ['log?logOptions.sinceTime=2999-01-01T00:00:00Z', []],
    ['log?podName=other', []],
    ['log?selector=tier=of-job,team=web', ['oops']],
    ['log?selector=tier=any,workflows.argoproj.io/workflow=job&logOptions.tailLines=1', ['5']],
    ['log?selector=!team', []],
    ['log?logOptions.timestamps=true&grep=oops', [expect.stringMatching(/^\d{4}-.*Z oops$/)]],
  ] as const) {
    expect(await logs(`workflows/a/job/${query}`), query).toEqual(lines);
  }
  expect((await stream('workflows/a/job/log').next()).value).toEqual({ content: '1', podName: pod });
});

test('artifacts are downloaded, and never as a page', async (context) => {
  needsSandbox(context);
  const { api, finished, request } = await serving();
  const artifacts = [
    { name: 'packed', path: '/tmp/site/index.html' },
    { name: 'site', path: '/tmp/site', archive: { none: {} } },
  ];
  const script =
    "mkdir -p /tmp/site/sub; cd /tmp/site; echo '<script>' > index.html; ln -s / sub/out; ln -s loop sub/loop";
  const make = shell('main', script, {
    outputs: { artifacts },
  });
  await api('POST', 'workflows/a', workflow('job', [make]));
  const { metadata, status } = await finished('workflows/a/job');
  const inputs = { artifacts: [{ name: 'given', path: '/tmp/given', s3: status.nodes.job.outputs.artifacts[0].s3 }] };
  await api('POST', 'workflows/a', workflow('next', [shell('main', 'true', { inputs })]));
  const get = (path) => request('GET', path);

  for (const path of [
    '/artifacts/a/job/job/packed',
    `/artifacts-by-uid/${metadata.uid}/job/packed`,
    '/input-artifacts/a/next/next/given',
  ])
    expect(String(gunzipSync(await (await get(path)).arrayBuffer()))).toContain('<script>');
  const site = '/artifact-files/a/workflows/job/job/outputs/site';
  expect(await (await get(`${site}/`)).text()).toBe('index.html\nsub/\n');
  const page = await get(`${site}/index.html`);
  expect(await page.text()).toBe('<script>\n');
  expect(Object.fromEntries(page.headers)).toMatchObject({
    'content-type': 'application/octet-stream',
    'content-disposition': 'attachment; filename="index.html"',
    'content-security-policy': expect.stringContaining('sandbox'),
    'x-content-type-options': 'nosniff',
  });
  for (const path of ['..%2Fpacked.tgz', 'sub/out', 'sub/out/etc', 'sub/loop'])
    expect((await get(`${site}/${path}`)).status, path).toBe(400);
  for (const path of [
    `${site}/none`,
    `${site}/index.html/none`,
    `${site}/${'n'.repeat(300)}`,
    '/artifacts/a/job/job/none',
    '/artifacts/a/job/none/packed',
  ])
    expect((await get(path)).status, path).toBe(404);
});

test('a run is deleted when its time to live is over', async () => {
  const { api, attempt } = await serving();
  await api(
    'POST',
    'workflows/a',
    workflow('brief', [shell('main', 'true')], { ttlStrategy: { secondsAfterCompletion: 0 } }),
  );
  await until(async () => (await attempt('GET', 'workflows/a/brief')).status === 404);
});

test('raw inputs are downloaded, uploads are refused, and a URL that will fail is warned of', async (context) => {
  needsSandbox(context);
  const { api, finished, request } = await serving();
  const taking = (source) => [
    shell('main', 'true', { inputs: { artifacts: [{ name: 'note', path: '/tmp/note', ...source }] } }),
  ];
  await api('POST', 'workflows/a', workflow('job', taking({ raw: { data: 'é {{workflow.name}}' } })));
  await finished('workflows/a/job');
  const note = await request('GET', '/input-artifacts/a/job/job/note');
  expect([await note.text(), note.headers.get('content-disposition')]).toEqual([
    'é job',
    'attachment; filename="note"',
  ]);
  expect((await request('POST', '/upload-artifacts/a/job/note', '')).status).toBe(501);
  const linted = await request('POST', 'workflows/a/lint', workflow('job', taking({ http: { url: 'file:///note' } })));
  expect(linted.headers.get('warning')).toContain('this artifact will fail');
});

test('a watch hears once of each deletion, whoever makes it', async () => {
  const { api, finished, stream, here } = await serving();
  const create = async (name) => {
    await api('POST', 'workflows/default', workflow(name, [{ name: 'main', suspend: { duration: '0' } }]));
    await finished(`workflows/default/${name}`);
  };
  await create('early');
  await create('own');
  const events = stream('workflow-events/default');
  await events.next();
  await create('late');
  await api('DELETE', 'workflows/default/own');
  expect((await here.windlass('delete', 'early', 'late')).code).toBe(0);
  const deleted: string[] = [];
  for await (const { type, object } of events)
    if (type === 'DELETED' && deleted.push(object.metadata.name) === 3) break;
  expect(deleted.sort()).toEqual(['early', 'late', 'own']);
});

test("the addresses of Argo's page lead to this one", async () => {
  const { api, request } = await serving();
  const { metadata } = await api('POST', 'workflows/a', workflow('job', [gate]));
  for (const [path, location] of [
    ['/workflows/a/job?tab=workflow', `/runs/${metadata.uid}`],
    ['/workflows/a/gone', '/?namespace=a&search=gone'],
    ['/workflows/a', '/?kind=Workflow&namespace=a'],
    ['/workflow-templates/a/build', expect.stringMatching(/^\/submit\?kind=WorkflowTemplate.*name=build/)],
    ['/cron-workflows/a/nightly', '/schedules'],
  ])
    expect((await request('GET', path)).headers.get('location'), path).toEqual(location);
});
