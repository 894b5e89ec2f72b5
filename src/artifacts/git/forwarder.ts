import { once } from 'node:events';
import { createServer, type AddressInfo, type Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import { errorMessage } from '../../system/index.ts';

export interface Forwarder {
  readonly port: number;
  /** Why the far end could not be reached, which the client sees only as a closed connection. */
  problem(): string | undefined;
  close(): void;
}

/**
 * A loopback port that leads to one far end, for a program that can't be handed a connection.
 * With `asProxy` it first answers an HTTP `CONNECT`, so that the client still checks the far end's certificate by its name.
 */
export async function startForwarder(connectFar: () => Promise<Duplex>, asProxy: boolean): Promise<Forwarder> {
  const clients = new Set<Socket>();
  let problem: string | undefined;
  const serve = async (client: Socket): Promise<void> => {
    const far = await connectFar();
    far.on('error', () => client.destroy());
    client.on('close', () => far.destroy());
    if (client.destroyed) return void far.destroy();
    if (asProxy) {
      await once(client, 'data');
      client.write('HTTP/1.1 200 OK\r\n\r\n');
    }
    client.pipe(far).pipe(client);
  };
  const server = createServer({ allowHalfOpen: true }, (client) => {
    clients.add(client);
    client.on('error', () => client.destroy()).on('close', () => clients.delete(client));
    serve(client).catch((error: unknown) => {
      problem = errorMessage(error);
      client.destroy();
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    port: (server.address() as AddressInfo).port,
    problem: () => problem,
    close() {
      server.close();
      for (const client of clients) client.destroy();
    },
  };
}
