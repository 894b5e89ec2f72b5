import { Hono } from 'hono';
import { recorded, type NodeOutcome } from '../../argo/model/journal.ts';
import type { RunSummary } from '../backend.ts';
import type { Env } from '../http/context.ts';
import { download } from '../http/download.ts';
import { Refusal } from '../refusal.ts';
import { argoNodesOf } from './nodes.ts';
import { runNamed } from './present.ts';
import type { Call } from './request.ts';

export function artifactRoutes(): Hono<Env> {
  const routes = new Hono<Env>();
  for (const [stem, side] of [
    ['artifacts', 'outputs'],
    ['input-artifacts', 'inputs'],
  ] as const) {
    routes
      .get(`/${stem}/:namespace/:name/:node/:artifact`, async (c) => serve(c, await runNamed(c, 'Workflow'), side))
      .get(`/${stem}-by-uid/:uid/:node/:artifact`, async (c) =>
        serve(c, await c.var.backend.runs.get({ uid: c.req.param('uid') }), side),
      );
  }
  const files = '/artifact-files/:namespace/:by/:name/:node/:side/:artifact';
  routes.post('/upload-artifacts/*', () => {
    throw new Refusal('unsupported', 'artifacts can\'t be uploaded; create a Workflow with "arguments.artifacts"');
  });
  return routes.on('GET', [files, `${files}/:path{.+}`], async (c: Call) => {
    const { by, name = '', side } = c.req.param();
    if (side !== 'inputs' && side !== 'outputs')
      throw new Refusal('invalid', 'an artifact is among "inputs" or "outputs"');
    if (by === 'workflows') return serve(c, await runNamed(c, 'Workflow'), side);
    if (by === 'archived-workflows') return serve(c, await c.var.backend.runs.get({ uid: name }), side);
    throw new Refusal('invalid', 'a run is among "workflows" or "archived-workflows"');
  });
}

async function serve(c: Call, run: RunSummary, side: 'inputs' | 'outputs'): Promise<Response> {
  const { runs } = c.var.backend;
  const { node: id, artifact: name, path } = c.req.param();
  const record = argoNodesOf(await runs.open(run)).find((node) => node.id === id)?.record;
  if (!record) throw new Refusal('not-found', `${run.name} has no node "${id}"`);
  const artifacts =
    side === 'inputs'
      ? recorded(record, 'inputArtifacts')
      : (record.outcome as NodeOutcome | undefined)?.result.outputs?.artifacts;
  const artifact = artifacts?.find((each) => each.name === name);
  if (!artifact) throw new Refusal('not-found', `node "${id}" has no artifact "${name}" among its ${side}`);
  const content = await runs.artifact(run, artifact.location, path?.split('/'));
  const isNameless = artifact.location.kind === 'raw' && content.kind === 'file';
  return download(c, isNameless ? { ...content, name: artifact.name } : content);
}
