// Which engine the user means, decided as the `docker` command decides it.
import { hash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { MachineError, readJsonFile } from '../../system/index.ts';
import { asFields, asFilled } from '../../text/index.ts';

/** Plain data, so that a run can note where its containers are. */
export interface Endpoint {
  /** `unix://PATH` or `tcp://HOST:PORT`. */
  readonly address: string;
  /** The folder may hold ca.pem, cert.pem and key.pem. */
  readonly tls?: { readonly folder: string; readonly verify: boolean };
}

/** `DOCKER_HOST`, else the current context, else the first of the usual sockets that exists. */
export function findEndpoint(env: NodeJS.ProcessEnv = process.env): Endpoint {
  const folder = env.DOCKER_CONFIG || join(env.HOME || homedir(), '.docker');
  if (env.DOCKER_HOST) {
    const verify = Boolean(env.DOCKER_TLS_VERIFY);
    const tls = verify || env.DOCKER_TLS ? { folder: env.DOCKER_CERT_PATH || folder, verify } : undefined;
    return checked({ address: env.DOCKER_HOST, tls }, 'DOCKER_HOST');
  }
  const context = env.DOCKER_CONTEXT || asFilled(asFields(readJsonFile(join(folder, 'config.json'))).currentContext);
  if (context && context !== 'default') return contextEndpoint(folder, context);

  const ownSockets = env.XDG_RUNTIME_DIR ? ['docker.sock', 'podman/podman.sock'] : [];
  const sockets = [
    '/var/run/docker.sock',
    ...ownSockets.map((name) => `${env.XDG_RUNTIME_DIR}/${name}`),
    '/run/podman/podman.sock',
  ];
  const socket = sockets.find((path) => existsSync(path));
  if (socket === undefined) throw new MachineError('no engine was found; start Docker or Podman, or set DOCKER_HOST');
  return { address: `unix://${socket}` };
}

function contextEndpoint(configFolder: string, name: string): Endpoint {
  const id = hash('sha256', name);
  const { Endpoints } = asFields(readJsonFile(join(configFolder, 'contexts/meta', id, 'meta.json')));
  const docker = asFields(asFields(Endpoints).docker);
  if (typeof docker.Host !== 'string') {
    throw new MachineError(`there is no Docker context "${name}"; "docker context ls" shows them`);
  }
  const folder = join(configFolder, 'contexts/tls', id, 'docker');
  const tls = existsSync(folder) || docker.SkipTLSVerify ? { folder, verify: !docker.SkipTLSVerify } : undefined;
  return checked({ address: docker.Host, tls }, `the Docker context "${name}"`);
}

function checked({ address: written, tls }: Endpoint, origin: string): Endpoint {
  if (written.startsWith('unix://')) return { address: written };
  const address = written.includes('://') ? written : `tcp://${written}`;
  if (address.startsWith('tcp://') && URL.canParse(address)) return { address, tls };
  throw new MachineError(
    `${origin} names ${written}; it must be the unix:// or tcp:// address of an engine that shares this machine's files`,
  );
}
