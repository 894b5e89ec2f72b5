import { once } from 'node:events';
import { createServer as createPlainServer } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import { isIPv6, type AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { errorCode, errorMessage, MachineError } from '../../system/index.ts';
import { createApp, type AppOptions } from '../app.ts';

export interface ServerOptions extends AppOptions {
  readonly host: string;
  /** Zero is any that is free. */
  readonly port: number;
  /** In PEM. */
  readonly tls?: { readonly cert: Buffer; readonly key: Buffer };
}

export interface RunningServer {
  /** How this machine reaches it, with no slash at the end. */
  readonly url: string;
  /** Takes no more connections, lets requests under way end, and cuts off streams. */
  close(): Promise<void>;
}

/** Enough for a thousand clients that all come at once. */
const BACKLOG = 4096;
const GRACE_MS = 500;
const ANY_ADDRESS = new Set(['0.0.0.0', '::']);

export async function startServer(options: ServerOptions): Promise<RunningServer> {
  const { host, port, tls, hostnames = [] } = options;
  const app = createApp({ ...options, hostnames: [host, ...hostnames] });
  const answer = getRequestListener(app.fetch, { overrideGlobalObjects: false });
  // Keep-alive probes find the streams of clients that vanished without a word.
  const sockets = { keepAlive: true, keepAliveInitialDelay: 30_000, keepAliveTimeout: 65_000 };
  const server = tls ? createTlsServer({ ...sockets, ...tls }) : createPlainServer(sockets);
  server.on('request', (request, response) => void answer(request, response));
  await once(server.listen({ host, port, backlog: BACKLOG }), 'listening').catch((cause: unknown) => {
    const why = errorCode(cause) === 'EADDRINUSE' ? 'something else does; choose another port' : errorMessage(cause);
    throw new MachineError(`can't listen on ${host}, port ${port}: ${why}`, { cause });
  });
  server.on('error', (error) => options.onError(error, 'accepting a connection'));

  const shown = ANY_ADDRESS.has(host) ? 'localhost' : isIPv6(host) ? `[${host}]` : host;
  return {
    url: `${tls ? 'https' : 'http'}://${shown}:${(server.address() as AddressInfo).port}`,
    async close() {
      const timer = setTimeout(() => server.closeAllConnections(), GRACE_MS);
      await once(server.close(), 'close');
      clearTimeout(timer);
    },
  };
}
