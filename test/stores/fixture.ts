import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { request } from 'node:http';
import { connect } from 'node:net';
import { afterAll, beforeAll, beforeEach } from 'vitest';
import { createArtifactStore } from '../../src/artifacts/index.ts';
import { configOf, testFolder } from '../support/pods.ts';
import { serve } from '../support/servers.ts';
import { AZURE_LOGIN, lacking, MINIO_LOGIN } from './servers.ts';

// The made-up hosts of these tests are not for a proxy to reach.
process.env.NO_PROXY = '*';

export const secret = (key: string) => ({ from: { kind: 'Secret', name: 'login' }, key }) as const;

/** A server for the tests of the enclosing block, which are skipped if a program is missing. */
export function running(programs: string[], start) {
  const reason = lacking(...programs);
  const server = { port: 0, endpoint: '', stop: async () => undefined };
  beforeAll(async () => {
    if (!reason) Object.assign(server, await start());
  });
  beforeEach((context) => context.skip(reason !== undefined, reason));
  afterAll(() => server.stop());
  return server;
}

export function s3At({ endpoint }, key: string, more = {}) {
  const login = { accessKey: secret('accessKeyId'), secretKey: secret('secretAccessKey') };
  return { kind: 's3', endpoint, insecure: true, bucket: 'tests', key, ...login, createBucket: {}, ...more } as const;
}

/** A store in a folder of its own. Whatever host it names, it reaches only loopback. */
export function setUp({ secrets = {}, port, signal = new AbortController().signal } = {}) {
  const folder = testFolder();
  const hosts = new Set<string>();
  const store = createArtifactStore({
    repositoryFolder: `${folder}/repository`,
    config: configOf({
      'Secret/login': { ...MINIO_LOGIN, azureKey: AZURE_LOGIN.key, wrong: btoa('wrong'), ...secrets },
    }),
    async connect(host, named) {
      hosts.add(host);
      const socket = connect(port ?? named, '127.0.0.1');
      await once(socket, 'connect');
      return socket;
    },
  });
  return {
    folder,
    hosts,
    sh: (script: string) => execFileSync('sh', ['-ec', script], { cwd: folder }).toString(),
    save: (path: string, to, kind = 'none') =>
      store.save({ name: 'a', path: `/${path}`, to, archive: { kind } }, `${folder}/${path}`, signal),
    load: (from, as = 'loaded') => store.load({ name: 'a', from }, `${folder}/${as}`, signal),
    list: (location) => store.list(location, signal),
    removeAll: (locations) => store.removeAll(locations, signal),
    remove: (location) => store.remove(location, signal),
  };
}

/** Stands in front of a server. `meddle` sees each request, and gives true if it has dealt with it. */
export async function inFrontOf({ port }, meddle) {
  const front = await serve(async (incoming, response) => {
    if (await meddle(incoming, response)) return;
    const { method, url: path, headers } = incoming;
    const passed = request({ host: '127.0.0.1', port, method, path, headers, agent: false }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
    );
    passed.on('error', () => response.destroy());
    response.on('close', () => passed.destroy());
    incoming.pipe(passed);
  });
  return { port: front, endpoint: `127.0.0.1:${front}` };
}
