import { Hono, type Context } from 'hono';
import { dialectOf } from '../../engine/dialects.ts';
import type { Env } from '../http/context.ts';
import { download } from '../http/download.ts';
import { streamOf } from '../http/streams.ts';
import { Refusal } from '../refusal.ts';
import { detailOf } from './node-detail.ts';
import { logsUnder } from './node-logs.ts';
import { filterOf, followPage, pageOf } from './run-list.ts';
import { RunViews } from './run-view.ts';
import type { LogPiece } from './wire.ts';

const NODE = '/:uid/nodes/:key';
const ARTIFACT = `${NODE}/artifacts/:direction/:name`;

/** Reading runs. What is live comes as lines of JSON. */
export function runRoutes(): Hono<Env> {
  const views = new RunViews();
  const openOf = async (c: Context<Env>) => {
    const { backend } = c.var;
    return views.open(backend, await backend.runs.get({ uid: c.req.param('uid') ?? '' }), c.req.query('view'));
  };
  const nodeOf = async (c: Context<Env>) => {
    const open = await openOf(c);
    const node = open.history.nodes.get(c.req.param('key') ?? '');
    if (!node) throw new Refusal('not-found', `${open.summary.name} has no such node`);
    return {
      open,
      node,
      values: async () => (await dialectOf(open.summary.dialect)).outline.valuesOf(node, open.history),
    };
  };
  /** Gives a way to open the artifact, or what is at a path inside it. */
  const artifactOf = async (c: Context<Env>) => {
    const { open, values } = await nodeOf(c);
    const { direction, name } = c.req.param() as Record<string, string>;
    const artifact = (await values()).artifacts.find((each) => each.direction === direction && each.name === name);
    if (!artifact) throw new Refusal('not-found', `the node has no artifact "${name}"`);
    const path = (c.req.query('path') ?? '').split('/').filter(Boolean);
    return (inside: readonly string[] = []) =>
      c.var.backend.runs.artifact(open.summary, artifact.location, [...path, ...inside]);
  };

  return new Hono<Env>()
    .get('/', async (c) => {
      const [{ runs }, filter, after] = [c.var.backend, filterOf(c.req.query()), c.req.query('after')];
      // Asked before the stream starts, so that a refusal has its status.
      const first = await pageOf(runs, filter, after);
      return linesOf(c, (signal) => followPage(runs, { filter, after, first }, signal));
    })
    .get('/:uid', async (c) => {
      const { runs } = c.var.backend;
      const open = await runs.open(await runs.get({ uid: c.req.param('uid') }));
      const { outline } = await dialectOf(open.summary.dialect);
      const { subject } = await c.var.backend.whoAmI();
      return linesOf(c, (signal) => views.follow(subject, open, outline, signal));
    })
    .get('/:uid/sources', async (c) => c.json(await (await openOf(c)).sources()))
    .get(NODE, async (c) => {
      const { open, node, values } = await nodeOf(c);
      return c.json(detailOf(node, await values(), open.summary.state));
    })
    .get(`${NODE}/explanation`, async (c) => {
      const { open, node } = await nodeOf(c);
      return c.json((await open.explain(node.key)) ?? null);
    })
    .get(`${NODE}/log`, async (c) => {
      const { open, node } = await nodeOf(c);
      const query = { after: c.req.query('after') || undefined, follow: true };
      await c.var.backend.runs.checkLogs(open.summary, query);
      return linesOf(c, async function* (signal): AsyncGenerator<LogPiece | 'end'> {
        for await (const chunk of logsUnder(c.var.backend.runs, open.summary, node, query, signal)) {
          const { label, container, at, lines, cursor } = chunk;
          yield { label, container, at, cursor, text: lines.toString() };
        }
        yield 'end';
      });
    })
    .get(`${NODE}/log.txt`, async (c) => {
      const { open, node } = await nodeOf(c);
      await c.var.backend.runs.checkLogs(open.summary, {});
      const isLabelled = node.children.length > 0;
      attach(c, node.name, 'log');
      const parts = async function* (signal: AbortSignal) {
        for await (const { label, lines } of logsUnder(c.var.backend.runs, open.summary, node, {}, signal)) {
          yield isLabelled ? lines.toString().replace(/[^\n]*\n/g, (line) => `[${label}] ${line}`) : lines;
        }
      };
      return streamOf(c, parts, 'text/plain; charset=utf-8');
    })
    .get(ARTIFACT, async (c) => {
      const open = await artifactOf(c);
      const content = await open();
      if (content.kind === 'file') return download(c, content);
      const { tarOf } = await import('./folder-archive.ts');
      const name = attach(c, c.req.param('name'), 'tar');
      return streamOf(c, () => tarOf(name, content.entries, open), 'application/x-tar');
    })
    .get(`${ARTIFACT}/preview`, async (c) => {
      const { previewOf } = await import('./preview.ts');
      const open = await artifactOf(c);
      return c.json(await previewOf(await open()));
    });
}

function linesOf(c: Context, messages: (signal: AbortSignal) => AsyncIterable<unknown>): Response {
  const parts = async function* (signal: AbortSignal) {
    // Some browsers say nothing of a response until its first byte.
    yield '\n';
    for await (const message of messages(signal)) yield `${JSON.stringify(message)}\n`;
  };
  return streamOf(c, parts, 'application/x-ndjson');
}

/** Makes the response a download, and gives the harmless name that it is saved under. */
function attach(c: Context, wanted: string, extension: string): string {
  const name = wanted.replace(/[^\w-]/g, '_').slice(0, 100);
  c.header('content-disposition', `attachment; filename="${name}.${extension}"`);
  return name;
}
