import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { freePort, serve } from '../../test/support/servers.ts';
import { bearer, cachedLogin } from './config.ts';
import { connect, inform, UnreachableError } from './index.ts';

const THINGS = { apiVersion: 'example.dev/v1', plural: 'things' };

/** Each request gets the next answer, and those after the last get none. */
async function scripted(answers: ((response) => unknown)[], login = async () => ({})) {
  const requests = [];
  const port = await serve((request, response) => {
    requests.push(request);
    return answers[requests.length - 1]?.(response);
  });
  const client = connect({ server: `http://127.0.0.1:${port}`, namespace: 'ns', login });
  onTestFinished(() => client.close());
  return { client, things: client.resources(THINGS, 'ns'), requests };
}

const json =
  (body: object, status = 200, headers = {}) =>
  (response) =>
    response.writeHead(status, headers).end(JSON.stringify(body));
const cut = (response) => response.destroy();
const thing = (name: string, resourceVersion: string, uid = name) => ({
  kind: 'Thing',
  metadata: { name, resourceVersion, uid },
});
const listed = (resourceVersion: string, items: object[], next?: string) =>
  json({ kind: 'ThingList', metadata: { resourceVersion, continue: next }, items });
const lines = (...events: [string, object][]) =>
  events.map(([type, object]) => `${JSON.stringify({ type, object })}\n`).join('');

describe('requests', () => {
  test('one is sent again while the server is busy or the connection is cut', async () => {
    const { things } = await scripted([
      json({}, 429, { 'retry-after': '1' }),
      json({}, 503),
      cut,
      json(thing('a', '1')),
    ]);
    expect((await things.get('a')).metadata.name).toBe('a');
  });

  test('one that may have had its effect, and would have it twice, is not', async () => {
    const { things, requests } = await scripted([json({}, 429), cut]);
    await expect(things.create({ metadata: { generateName: 'a-' } })).rejects.toThrow(UnreachableError);
    expect(requests).toHaveLength(2);
  });

  test('a JSON patch is sent again only if it says that it may be', async () => {
    const { things } = await scripted([cut, cut, json(thing('a', '1'))]);
    await expect(things.patch('a', [], { type: 'json' })).rejects.toThrow(UnreachableError);
    expect((await things.patch('a', [], { type: 'json', repeatable: true })).metadata.name).toBe('a');
  });

  test("a refusal has the server's status, reason and words", async () => {
    const { things } = await scripted([json({ reason: 'Forbidden', message: 'not you' }, 403)]);
    await expect(things.get('a')).rejects.toMatchObject({ status: 403, reason: 'Forbidden', message: 'not you' });
  });

  test('a server that is away is named', async () => {
    const server = `http://127.0.0.1:${await freePort()}`;
    const client = connect({ server, namespace: 'ns', login: async () => ({}) }, { patienceMs: 0 });
    await expect(client.resources(THINGS).list()).rejects.toThrow(`cannot reach the cluster at ${server}`);
  });

  test('a token that is refused is fetched anew, once', async () => {
    let issued = 0;
    const login = cachedLogin(async () => ({ headers: bearer(`t${++issued}`), expiresAt: Infinity }));
    const { things, requests } = await scripted([json({}), json({}, 401), json({}, 401)], login);
    await things.get('a');
    await expect(things.get('a')).rejects.toMatchObject({ status: 401 });
    expect(requests.map(({ headers }) => headers.authorization)).toEqual(['Bearer t1', 'Bearer t1', 'Bearer t2']);
  });

  test('names stay inside their part of the path, and a connection is used again', async () => {
    const { things, requests } = await scripted([json({}), json({})]);
    await things.get('../../secrets/x?watch');
    await things.get('b');
    await expect(things.get('..')).rejects.toThrow('not a name');
    expect(requests[0].url).toBe('/apis/example.dev/v1/namespaces/ns/things/..%2F..%2Fsecrets%2Fx%3Fwatch');
    expect(requests[1].socket).toBe(requests[0].socket);
  });

  test('an abort ends one that has no answer', async () => {
    const { things, requests } = await scripted([]);
    const stop = new AbortController();
    const waiting = things.get('a', { signal: stop.signal });
    await vi.waitFor(() => expect(requests).toHaveLength(1), 30_000);
    stop.abort(new Error('enough'));
    await expect(waiting).rejects.toThrow('enough');
  });
});

test('an informer misses nothing through a cut, a 500, a 429 and a 410', async () => {
  const { things, requests } = await scripted([
    listed('1', [thing('a', '1')], 'more'),
    listed('1', [thing('b', '1'), thing('c', '1')]),
    (response) =>
      response.write(`${lines(['MODIFIED', thing('a', '2')], ['BOOKMARK', thing('', '3')])}{"type":"ADD`, () =>
        setTimeout(cut, 50, response),
      ),
    json({}, 500),
    json({}, 429),
    (response) => response.end(lines(['ERROR', { code: 410, reason: 'Expired' }])),
    listed('9', [thing('a', '2'), thing('c', '8', 'another')]),
    (response) => response.write(lines(['DELETED', thing('a', '10')])),
  ]);
  const [seen, errors, stop] = [[], [], new AbortController()];
  onTestFinished(() => stop.abort());
  const informer = inform(things, {
    signal: stop.signal,
    onChange: ({ metadata }) => seen.push(metadata.name + metadata.resourceVersion),
    onDelete: ({ metadata }) => seen.push(`-${metadata.name}`),
    onError: (error) => errors.push(error.status ?? 'cut'),
  });
  await vi.waitFor(() => expect(seen).toEqual(['a1', 'b1', 'c1', 'a2', '-c', 'c8', '-b', '-a']), 60_000);
  expect(errors).toEqual(['cut', 500, 429]);
  expect(requests.flatMap(({ url }) => /resourceVersion=(\d+)/.exec(url)?.[1] ?? [])).toEqual([
    '1',
    '3',
    '3',
    '3',
    '9',
  ]);
  expect([...informer.values()].map(({ metadata }) => metadata.uid)).toEqual(['another']);
});

test('discovery asks only for API versions, and not for paths that are written as one', async () => {
  const { client, requests } = await scripted([json({ resources: [{ name: 'things', kind: 'Thing' }] })]);
  await expect(client.typeOf('example.dev/v1/namespaces/other/things', 'Thing')).rejects.toThrow('has no kind "Thing"');
  expect(await client.typeOf('example.dev/v1', 'Thing')).toMatchObject(THINGS);
  expect(requests.map(({ url }) => url)).toEqual(['/apis/example.dev/v1']);
});
