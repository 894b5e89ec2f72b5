// The controller as a plain process that serves one namespace, with no more rights than the release gives it.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { afterAll, beforeAll } from 'vitest';
import { accessRules } from '../../src/release/rbac.ts';
import { ensureDefinitions } from '../kubernetes/definitions.ts';
import { pushAgentImage } from './agent-image.ts';
import { eventually, runsIn } from './cluster-runs.ts';
import { kubeconfig, useCluster } from './cluster.ts';
import { bin } from './windlass.ts';

/** Call once in a file. Nothing runs until `start` is called. */
export function useController(prefix: string) {
  const cluster = useCluster(prefix);
  const { namespace, kubectl } = cluster;
  const listOf = (items: object[]) => JSON.stringify({ apiVersion: 'v1', kind: 'List', items });
  const rules = listOf(accessRules({ systemNamespace: namespace, namespaces: [namespace] }, false));
  const stops = new Set<() => Promise<unknown>>();
  let [folder, image, token, config] = ['', '', '', undefined];

  beforeAll(async () => {
    if (kubeconfig === '') return;
    folder = mkdtempSync(join(tmpdir(), 'windlass-test-'));
    await ensureDefinitions(cluster.client);
    await kubectl(['apply', '-f', '-'], rules);
    token = (await kubectl(['create', 'token', 'windlass-controller'])).stdout.trim();
    config = JSON.parse((await kubectl(['config', 'view', '--minify', '--flatten', '-o', 'json'])).stdout);
    image = await pushAgentImage();
  }, 300_000);
  afterAll(async () => {
    if (kubeconfig === '') return;
    await Promise.all([...stops].map((stop) => stop()));
    await kubectl(['delete', '--wait=false', '-f', '-'], rules);
    rmSync(folder, { recursive: true, force: true });
  });

  /** `server` takes the place of the API server's address. */
  async function start(flags: string[] = [], server?: string) {
    const path = join(folder, `kubeconfig-${stops.size}`);
    const clusters = server ? [{ name: config.clusters[0].name, cluster: { server } }] : config.clusters;
    writeFileSync(
      path,
      JSON.stringify({ ...config, clusters, users: [{ name: config.users[0].name, user: { token } }] }),
    );
    const where = ['--kubeconfig', path, '--namespace', namespace, '--system-namespace', namespace];
    const args = [bin, 'controller', '--image', image, ...where, '--host', '127.0.0.1', '--port', '0', ...flags];
    const child = spawn(process.execPath, args, {
      env: { ...process.env, TMPDIR: folder },
      stdio: ['ignore', 'pipe', 'inherit'],
    });
    const closed = once(child, 'close');
    const log = [];
    createInterface({ input: child.stdout }).on('line', (line) => log.push(JSON.parse(line)));
    const stop = (signal: NodeJS.Signals = 'SIGKILL') => (child.kill(signal), closed);
    stops.add(stop);
    const said = (message: string, count = 1) =>
      eventually(
        () => log.filter(({ msg }) => msg === message)[count - 1],
        () => `"${message}" in ${JSON.stringify(log)}`,
      );
    const { port } = await said('the controller starts');
    const get = (probe: string) => fetch(`http://127.0.0.1:${port}${probe}`);
    return { log, said, stop, get, metrics: async () => (await get('/metrics')).text() };
  }

  return { cluster, start, ...runsIn(cluster) };
}
