import type { IncomingMessage } from 'node:http';
import type { ClusterConfig, Login } from './config.ts';
import { openDiscovery, type Discovery } from './discovery.ts';
import { ApiError } from './errors.ts';
import { segment, type KubeObject, type ResourceType } from './objects.ts';
import { resourcesOf, type Resources } from './resources.ts';
import { openTransport, readText, type ApiRequest, type Requester } from './transport.ts';

export interface KubeClient extends Requester, Discovery {
  readonly server: string;
  /** The context's namespace, or the pod's own. */
  readonly namespace: string;
  /** The objects of a type in a namespace. With none: those of all namespaces, or of a type that has none. */
  resources<T extends KubeObject = KubeObject>(type: ResourceType, namespace?: string): Resources<T>;
  /** A container's log, which the caller must read or destroy. A followed one may be cut: ask again with `sinceTime`. */
  logs(namespace: string, pod: string, options: LogOptions): Promise<IncomingMessage>;
  /** A client with the same connections and nothing of this one's identity. */
  as(login: Login): KubeClient;
  /** Ends every connection, also those of derived clients. Idle ones never keep the process alive. */
  close(): void;
}

interface LogOptions {
  readonly container: string;
  readonly follow?: boolean;
  readonly timestamps?: boolean;
  readonly sinceTime?: string;
  readonly signal?: AbortSignal;
}

/** Opens no connection yet. A request is tried for `patienceMs` while the server is busy or away. */
export function connect(config: ClusterConfig, { patienceMs = 30_000 } = {}): KubeClient {
  const transport = openTransport(config, patienceMs);
  const clientAs = (login: Login): KubeClient => {
    const requester: Requester = {
      request: <T>(request: ApiRequest) =>
        transport.send(login, request, async (response) => JSON.parse((await readText(response)) || 'null') as T),
      stream: (request) => transport.send(login, request, (response) => response),
      upgrade: (request) =>
        transport.send(login, request, (response) => {
          if (response.statusCode === 101) return response.socket;
          response.destroy();
          throw new ApiError(response.statusCode ?? 0, '', 'the API server did not switch protocols');
        }),
    };
    discovery ??= openDiscovery(requester);
    return {
      ...requester,
      ...discovery,
      server: config.server,
      namespace: config.namespace,
      resources: (type, namespace) => resourcesOf(requester, type, namespace),
      logs: (namespace, pod, { signal, ...query }) =>
        requester.stream({
          path: `/api/v1/namespaces/${segment(namespace)}/pods/${segment(pod)}/log`,
          query,
          silenceMs: query.follow ? 0 : undefined,
          signal,
        }),
      as: clientAs,
      close: () => transport.close(),
    };
  };
  // What types there are is the same for everyone, so derived clients share what the first has learnt.
  let discovery: Discovery | undefined;
  return clientAs(config.login);
}
