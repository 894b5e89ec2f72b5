import { mkdtemp } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { pino } from 'pino';
import { createFence, runController } from '../../controller/index.ts';
import { UsageError } from '../../engine/errors.ts';
import { isLoopback } from '../../http/index.ts';
import { connect, inClusterConfig, readKubeconfig } from '../../kubernetes/index.ts';
import { removeTree } from '../../system/index.ts';
import { EXIT } from '../exit-status.ts';
import { tlsFrom, type ServingOptions } from '../tls.ts';

interface ControllerOptions extends ServingOptions {
  readonly image: string;
  readonly kubeconfig?: string;
  readonly context?: string;
  readonly namespace?: readonly string[];
  readonly systemNamespace?: string;
  readonly instanceId?: string;
  readonly port: number;
  readonly host?: string;
  readonly webhookPort?: number;
  readonly serve?: { readonly host: string; readonly port: number };
  readonly jobs: number;
  readonly gitImage: string;
  readonly registryMirror?: readonly string[];
  readonly plainHttp?: readonly string[];
  readonly allowNetwork?: readonly string[];
  readonly denyNetwork?: readonly string[];
  readonly leaseSeconds: number;
  readonly logLevel: string;
}

export async function controller(options: ControllerOptions): Promise<number> {
  const { kubeconfig: path, context, image, gitImage, jobs, instanceId, port, host, leaseSeconds } = options;
  // The controller lives long and mostly waits, and V8 would sooner grow its heap than collect it.
  setFlagsFromString('--semi-space-growth-factor=1 --heap-growing-percent=25');
  const fence = createFence(options.allowNetwork, options.denyNetwork);
  const tls = tlsFrom(options);
  if (!options.serve && (tls || options.hostname))
    throw new UsageError('--hostname, --tls-cert and --tls-key are for the API and the page, which --serve turns on');
  const cluster = path === undefined ? await inClusterConfig() : await readKubeconfig({ path, context });
  if (!cluster) throw new UsageError('this is not a pod in a cluster, so name one with --kubeconfig FILE');
  // Not through pino's own stream, which tries for ever to write to a full disk.
  const log = pino(
    {
      level: options.logLevel,
      base: undefined,
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (level) => ({ level }) },
    },
    process.stdout,
  );
  // A slip in what one run does in the background must not end all the others.
  process.on('unhandledRejection', (error) => log.error({ err: error }, 'a fault went unhandled'));
  const stop = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM']) process.once(name, () => stop.abort());

  const scratchFolder = await mkdtemp(join(tmpdir(), 'windlass-controller-'));
  const settings = {
    namespaces: [...new Set(options.namespace)],
    systemNamespace: options.systemNamespace ?? process.env.POD_NAMESPACE ?? cluster.namespace,
    registries: { registryMirrors: options.registryMirror, plainHttp: options.plainHttp },
    instanceId,
    image,
    gitImage,
    jobs,
    fence,
    scratchFolder,
  };
  const podName = process.env.POD_NAME;
  let api: { close(): Promise<void> } | undefined;
  try {
    if (options.serve) {
      const { serveApi } = await import('../../controller/api/index.ts');
      api = await serveApi({
        client: connect(cluster),
        settings,
        log,
        ...options.serve,
        tls,
        hostnames: options.hostname,
      });
      if (!tls && !isLoopback(options.serve.host))
        log.warn('tokens cross the network in the clear; pass --tls-cert and --tls-key');
    }
    if (options.webhookPort !== undefined) {
      // First, so that a replica that is ready can answer the API server.
      const { serveAdmission } = await import('../../controller/admission/index.ts');
      const address = { namespace: settings.systemNamespace, port: options.webhookPort, host };
      await serveAdmission({ client: connect(cluster), ...address, log, signal: stop.signal });
    }
    await runController({ cluster, settings, probes: { port, host }, podName, leaseSeconds, log, signal: stop.signal });
  } finally {
    stop.abort();
    await api?.close();
    await removeTree(scratchFolder);
  }
  return EXIT.succeeded;
}
