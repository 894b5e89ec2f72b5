// Argo Server's REST API, and routes of the same shape for Tekton's kinds.
import { Hono } from 'hono';
import type { Env } from '../http/context.ts';
import { Refusal } from '../refusal.ts';
import { archiveRoutes } from './archive.ts';
import { artifactRoutes } from './artifacts.ts';
import { definitionRoutes } from './definitions.ts';
import { infoRoutes } from './info.ts';
import { runRoutes } from './runs.ts';
import { receiveEvent } from './webhooks.ts';

export function apiRoutes(): Hono<Env> {
  const v1 = new Hono<Env>()
    .route('/', infoRoutes())
    .route('/', runRoutes('Workflow'))
    .route('/', runRoutes('PipelineRun'))
    .route('/', runRoutes('TaskRun'))
    .route('/', archiveRoutes())
    .route('/', definitionRoutes())
    .post('/events/:namespace/:discriminator?', receiveEvent)
    .all('/sync/*', () => {
      throw new Refusal('unsupported', "a semaphore's limit can't be set here; give it in a ConfigMap");
    })
    .all('/*', (c) => {
      throw new Refusal('not-found', `there is no route ${c.req.method} ${c.req.path}`);
    });
  return new Hono<Env>().route('/api/v1', v1).route('/', artifactRoutes());
}
