// The server's API and page for a cluster. Each caller gets a backend of their own, which acts with their token. The
// controller's rights serve only to find things, and to read the journal of a run that the caller has just read.
import { hash } from 'node:crypto';
import type { Logger } from 'pino';
import type { KubeClient } from '../../kubernetes/index.ts';
import type { Authenticate, Backend } from '../../server/backend.ts';
import type { ServerOptions } from '../../server/http/listen.ts';
import { startServer } from '../../server/index.ts';
import type { ControllerSettings } from '../settings.ts';
import { Caller } from './caller.ts';
import { definitionsFor } from './definitions.ts';
import { Directory } from './directory.ts';
import { lint } from './lint.ts';
import { runsFor } from './runs.ts';

/** For this long a token's name and namespaces are remembered. Every request that it makes is still judged afresh. */
const REMEMBERED_MS = 30_000;
const MOST_REMEMBERED = 1000;

interface ApiSetup extends Pick<ServerOptions, 'host' | 'port' | 'tls' | 'hostnames'> {
  readonly client: KubeClient;
  readonly settings: ControllerSettings;
  readonly log: Logger;
}

/** It keeps nothing that another replica would need, so all of them serve. */
export async function serveApi({ client, settings, log, ...listening }: ApiSetup) {
  const directory = new Directory(client);
  const remembered = new Map<string, { readonly backend: Backend; readonly until: number }>();
  const authenticate: Authenticate = async (token) => {
    const key = hash('sha256', token);
    const known = remembered.get(key);
    if (known && Date.now() < known.until) return known.backend;
    remembered.delete(key);
    const caller = await Caller.withToken(token, client, settings, directory);
    if (!caller) return undefined;
    if (remembered.size >= MOST_REMEMBERED) remembered.clear();
    const backend: Backend = {
      whoAmI: async () => caller.identity,
      namespaces: () => caller.namespaces(),
      runs: runsFor(caller),
      definitions: definitionsFor(caller),
      lint: (namespace, manifest) => lint(caller, namespace, manifest),
    };
    remembered.set(key, { backend, until: Date.now() + REMEMBERED_MS });
    return backend;
  };
  const onError = (err: unknown, request: string) => log.error({ request, err }, 'a request failed');
  const server = await startServer({ ...listening, authenticate, onError });
  log.info({ url: server.url }, 'the API and the page are served');
  return server;
}
