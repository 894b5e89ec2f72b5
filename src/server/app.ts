import { Hono } from 'hono';
import { getPath as pathOf } from 'hono/utils/url';
import { errorMessage, MachineError } from '../system/index.ts';
import { apiRoutes } from './api/index.ts';
import type { Authenticate } from './backend.ts';
import { diagnosticAsJson } from './diagnostics.ts';
import { authentication } from './http/auth.ts';
import type { Env } from './http/context.ts';
import { checkHostAndOrigin, limitBodies, safeHeaders } from './http/guards.ts';
import { pageRoutes } from './page/index.ts';
import { REASONS, Refusal } from './refusal.ts';

const LARGEST_BODY = 4 * 2 ** 20;
const INTERNAL = 13;

export interface AppOptions {
  readonly authenticate: Authenticate;
  /** Names that clients may call the server by, besides `localhost` and any address. `*` is all. */
  readonly hostnames?: readonly string[];
  /** Hears of what no caller is to blame for. `request` has no query, where a token could be. */
  readonly onError: (error: unknown, request: string) => void;
}

/** Argo's client leaves a part of a path empty where it has no value, as for the logs of all pods. */
function getPath(request: Request): string {
  return pathOf(request)
    .replace(/\/+/g, '/')
    .replace(/(?<=.)\/$/, '');
}

export function createApp({ authenticate, hostnames = [], onError }: AppOptions): Hono<Env> {
  return new Hono<Env>({ getPath })
    .use(safeHeaders)
    .get('/healthz', (c) => c.text('ok\n'))
    .use(checkHostAndOrigin(hostnames))
    .route('/', authentication(authenticate))
    .use(limitBodies(LARGEST_BODY))
    .route('/', apiRoutes())
    .route('/', pageRoutes())
    .notFound((c) => c.json({ code: REASONS['not-found'].code, message: 'Not Found' }, 404))
    .onError((error, c) => {
      if (error instanceof Refusal) {
        const { status, code } = REASONS[error.reason];
        const diagnostics = error.diagnostics.length > 0 ? error.diagnostics.map(diagnosticAsJson) : undefined;
        return c.json({ code, message: error.message, diagnostics }, status);
      }
      if (!c.req.raw.signal.aborted) onError(error, `${c.req.method} ${c.req.path}`);
      const message =
        error instanceof MachineError ? errorMessage(error) : "something went wrong; see the server's log";
      return c.json({ code: INTERNAL, message }, 500);
    });
}
