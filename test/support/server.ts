// A real `windlass serve` on a free loopback port, for the length of a test.
import { expect } from 'vitest';
import { project, runtime, until } from './windlass.ts';

export const TOKEN = 'a-token-for-tests';

export async function serving(here = project(), args: string[] = [], environment = {}) {
  const serve = ['serve', '--port', '0', '--runtime', runtime, '--host-tools', ...args];
  const process = here.start(serve, { environment: { WINDLASS_TOKEN: TOKEN, ...environment } });
  let printed = '';
  process.child.stdout.on('data', (text) => (printed += text));
  await process.printed('Serving on');
  const link = /Serving on (\S+)/.exec(printed)![1];
  const url = new URL(link).origin;

  /** A path that doesn't start with a slash is under /api/v1. */
  const request = (method: string, path: string, body?: unknown, headers = {}) =>
    fetch(url + (path.startsWith('/') ? path : `/api/v1/${path}`), {
      method,
      headers: { authorization: `Bearer ${TOKEN}`, ...headers },
      redirect: 'manual',
      ...(body !== undefined && { body: typeof body === 'string' ? body : JSON.stringify(body) }),
    });
  const attempt = async (method: string, path: string, body?: unknown) => {
    const response = await request(method, path, body);
    return { status: response.status, ...JSON.parse(await response.text()) };
  };
  /** Gives the body of an answer that must be a success. */
  const api = async (method: string, path: string, body?: unknown) => {
    const response = await request(method, path, body);
    const text = await response.text();
    expect(response.status, text).toBe(200);
    return JSON.parse(text);
  };
  /** Polls a resource until it meets the condition. */
  const when = async (path: string, condition: (resource) => unknown) => {
    let resource;
    await until(async () => condition((resource = await api('GET', path))), `${path} to meet ${String(condition)}`);
    return resource;
  };
  const finished = (path: string) => when(path, ({ status }) => status.finishedAt ?? status.completionTime);
  /** The messages of a stream, in either framing. Leaving the loop closes it. */
  async function* stream(path: string, headers = {}) {
    const response = await request('GET', path, undefined, headers);
    expect(response.status).toBe(200);
    let rest = '';
    for await (const text of response.body!.pipeThrough(new TextDecoderStream())) {
      const lines = (rest + text).split('\n');
      rest = lines.pop()!;
      for (const line of lines) if (line) yield JSON.parse(line.replace(/^data: /, '')).result;
    }
  }
  const logs = async (path: string) => {
    const lines: string[] = [];
    for await (const { content } of stream(path)) lines.push(content);
    return lines;
  };
  return { ...process, here, link, url, request, attempt, api, when, finished, stream, logs };
}

/** A Workflow's node, by its display name. */
export const nodeOf = ({ status }, name: string) =>
  Object.keys(status.nodes)
    .map((id) => status.nodes[id])
    .find((node) => node.displayName === name);

export const shell = (name: string, source: string, rest = {}) => ({
  name,
  script: { image: 'alpine', command: ['sh'], source },
  ...rest,
});

/** The body of a request to create a Workflow, which starts at its first template. */
export const workflow = (metadata, templates, spec = {}) => ({
  workflow: {
    metadata: typeof metadata === 'string' ? { name: metadata } : metadata,
    spec: { entrypoint: templates[0].name, templates, ...spec },
  },
});

export const inTurn = (...names: string[]) => ({
  name: 'main',
  steps: names.map((name) => [{ name, template: name }]),
});
