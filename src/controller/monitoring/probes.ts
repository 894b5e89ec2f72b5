import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import { errorMessage, MachineError } from '../../system/index.ts';

interface Probed {
  /** Why this replica isn't ready, if it isn't. */
  whyUnready(): string | undefined;
  metrics(): Promise<string>;
}

/** Serves /healthz, /readyz and /metrics. With no `host`, on every address. */
export async function serveProbes(port: number, host: string | undefined, probed: Probed): Promise<Server> {
  const answer = async (path: string | undefined): Promise<readonly [status: number, text: string]> => {
    if (path === '/metrics') return [200, await probed.metrics()];
    if (path === '/healthz') return [200, 'ok\n'];
    if (path !== '/readyz') return [404, 'there are /healthz, /readyz and /metrics\n'];
    const why = probed.whyUnready();
    return why === undefined ? [200, 'ok\n'] : [503, `${why}\n`];
  };
  const server = createServer((request, response) => {
    void answer(request.url?.split('?')[0])
      .catch((error: unknown) => [500, errorMessage(error)] as const)
      .then(([status, text]) =>
        response.writeHead(status, { 'content-type': 'text/plain; version=0.0.4; charset=utf-8' }).end(text),
      );
  });
  await once(server.listen(port, host), 'listening').catch((cause: unknown) => {
    throw new MachineError(`cannot listen on port ${port}: ${errorMessage(cause)}; choose another with --port`, {
      cause,
    });
  });
  return server;
}
