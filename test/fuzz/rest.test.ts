import fc from 'fast-check';
import { expect, test } from 'vitest';
import { serving, shell, workflow } from '../support/server.ts';
import { cases, mutatedText, ODD_TEXTS, PATIENCE_MS } from './mutation.ts';

const TIME = '2030-01-02T03:04:05Z';
const LIST = {
  'listOptions.labelSelector': 'a=b,c notin (d)',
  'listOptions.fieldSelector': `metadata.name=run,spec.startedAt>${TIME}`,
  'listOptions.limit': '1',
  'listOptions.continue': '1',
  fields: 'items.metadata.name',
  nameFilter: 'Contains',
  namePattern: 'run',
  namePrefix: 'r',
  namespace: 'default',
  createdAfter: TIME,
  finishedBefore: TIME,
};
const LOG = {
  podName: 'run',
  grep: '^a+(b|c)',
  selector: 'a=b',
  'logOptions.container': 'main',
  'logOptions.limitBytes': '10',
  'logOptions.tailLines': '1',
  'logOptions.sinceSeconds': '60',
  'logOptions.sinceTime': TIME,
  'logOptions.timestamps': 'true',
  'logOptions.stream': 'Stdout',
};
const PAGE = {
  after: '1',
  view: 'a',
  path: 'a/b',
  name: 'run',
  kind: 'WorkflowTemplate',
  namespace: 'default',
  labels: 'a=b',
  state: 'failed',
};

/** Half a surrogate pair has no spelling in a URL. */
const encoded = (text: string) => encodeURIComponent(text.toWellFormed());

/** The page's lists of runs and of a run's nodes never end. */
const FOLLOWS = /^\/api\/page\/runs(\/[^/]*)?$/;

async function bodyOf({ body }: Response, enough?: RegExp): Promise<string> {
  let text = '';
  for await (const piece of body?.pipeThrough(new TextDecoderStream()) ?? []) {
    text += piece;
    if (enough?.test(text)) break;
  }
  return text;
}

test('no path or query makes the server fail, or break off an answer', { timeout: PATIENCE_MS }, async () => {
  const server = await serving();
  const outputs = { artifacts: [{ name: 'a', path: '/tmp/a', archive: { none: {} } }] };
  const main = shell('main', 'mkdir /tmp/a; echo a | tee /tmp/a/b', { outputs });
  await server.api('POST', 'workflows/default', workflow({ name: 'run', labels: { a: 'b' } }, [main]));
  const { uid } = (await server.finished('workflows/default/run')).metadata;
  const [key] =
    /[0-9a-f]{24}/.exec(await bodyOf(await server.request('GET', `/api/page/runs/${uid}`), /[0-9a-f]{24}/)) ?? [];
  const node = `/api/page/runs/${uid}/nodes/${key}`;
  const routes = Object.entries({
    '/api/v1/workflows/default': LIST,
    '/api/v1/workflows/default/run': { ...LIST, uid },
    '/api/v1/workflows/default/run/log': LOG,
    '/api/v1/workflow-templates/default': LIST,
    '/api/v1/archived-workflows': LIST,
    '/api/v1/archived-workflows-label-values': LIST,
    [`/api/v1/archived-workflows/${uid}`]: LIST,
    '/artifact-files/default/workflows/run/run/outputs/a/b': PAGE,
    '/artifacts/default/run/run/a': PAGE,
    '/api/page/runs': PAGE,
    '/api/page/template': PAGE,
    '/workflows/default/run': PAGE,
    [`/api/page/runs/${uid}`]: PAGE,
    [`${node}/explanation`]: PAGE,
    [`${node}/log.txt`]: PAGE,
    [`${node}/artifacts/output/a/preview`]: PAGE,
  });
  const odd = fc.constantFrom(...ODD_TEXTS);
  const targets = routes.map(([path, parameters]) => {
    const segments = path.split('/');
    const oddPath = fc
      .tuple(
        fc.integer({ min: 2, max: segments.length - 1 }),
        fc.oneof(odd.map(encoded), fc.constantFrom('%', '%ff', '..%2f..')),
      )
      .map(([at, segment]) => segments.with(at, segment).join('/'));
    const pairs = Object.entries<string>(parameters).map(([name, sample]) =>
      fc.oneof(mutatedText([sample]), odd).map((value) => `${name}=${encoded(value)}`),
    );
    const query = fc.array(fc.oneof(...pairs), { maxLength: 2 });
    return fc.oneof(oddPath, ...Array(3).fill(query.map((some) => `${path}?${some.join('&')}`)));
  });
  const statuses = new Set<number>();
  const property = fc.asyncProperty(fc.oneof(...targets), async (target) => {
    const response = await server.request('GET', target);
    statuses.add(response.status);
    expect(
      response.status,
      await bodyOf(response, FOLLOWS.test(new URL(response.url).pathname) ? /./ : undefined),
    ).not.toBe(500);
  });
  await fc.assert(property, cases(300));
  expect([...statuses]).toEqual(expect.arrayContaining([200, 400, 404]));
  expect((await server.kill('SIGTERM')).stderr).not.toMatch(/Error|"level":50/);
});
