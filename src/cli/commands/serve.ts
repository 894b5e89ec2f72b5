import { randomBytes } from 'node:crypto';
import { pino } from 'pino';
import { POWERS, type Power } from '../../engine/confinement.ts';
import { settingsFrom, UsageError, withStore } from '../../engine/index.ts';
import { inspect, readFiles } from '../../engine/input/request.ts';
import type { StartRequest } from '../../engine/options.ts';
import { isLoopback } from '../../http/index.ts';
import { Report } from '../../manifests/index.ts';
import { byToken, startServer } from '../../server/index.ts';
import { checkOperatorsFiles, openLocalServer, type Log } from '../../server/local/index.ts';
import { Refusal } from '../../server/refusal.ts';
import { EXIT } from '../exit-status.ts';
import { withoutEchoes } from '../signal-echo.ts';
import type { MachineOptions, Pairs } from '../options.ts';
import { mayProceed } from '../terminal/diagnostics.ts';
import { print } from '../terminal/write.ts';
import { tlsFrom, type ServingOptions } from '../tls.ts';

interface ServeOptions extends MachineOptions, ServingOptions, StartRequest {
  readonly host: string;
  readonly port: number;
  readonly allow?: readonly string[];
  readonly secret?: Pairs;
}

const STOP_SIGNALS = ['SIGTERM', 'SIGINT', 'SIGHUP'] as const;

export async function serve(files: string[], options: ServeOptions): Promise<number> {
  const { host, port, allow = [], secret = new Map<string, string>() } = options;
  if (files.includes('-'))
    throw new UsageError("runs read their Secrets again when they resume, so they can't come from standard input");
  const { token, isNew } = takeToken();
  const tls = tlsFrom(options);
  const withheld = (Object.keys(POWERS) as Power[]).filter((power) => !allow.includes(power));
  const settings = { ...settingsFrom(options), withheld };
  const stopping = new AbortController();
  const whileFetching: StartRequest['whileFetching'] = (_, work) => work(stopping.signal);
  // With nothing `typed`, a stand-in that one run has no use for is no cause for a warning.
  const request: StartRequest = { ...options, withheld, whileFetching, typed: {} };

  const report = new Report();
  const resources = await readFiles(files, options, report);
  await inspect(resources, request, report);
  checkOperatorsFiles(resources, withheld, report);
  if (!mayProceed(report)) return EXIT.invalid;

  const log: Log = pino({ base: null, formatters: { level: (level) => ({ level }) } }, process.stderr);
  return withStore(async (store) => {
    const local = await openLocalServer(store, {
      settings,
      request,
      resources,
      secrets: { files, envFiles: secret },
      log,
    });
    try {
      const server = await startServer({
        host,
        port,
        tls,
        hostnames: options.hostname,
        authenticate: byToken(token, local.backend),
        onError: (error, request) => log.error({ request, err: error }, 'request failed'),
      });
      const stopped = untilStopped();
      if (!tls && !isLoopback(host))
        log.warn({ host }, 'tokens cross the network in the clear; pass --tls-cert and --tls-key');
      if (local.runtime === 'host')
        log.warn({}, 'on the host runtime, whoever has the token can do all that this user can');
      try {
        await local.begin();
        print(`Serving on ${server.url}/${isNew ? `?token=${token}` : ''}`);
        await stopped;
      } finally {
        stopping.abort(new Refusal('unavailable', 'the server is stopping'));
        await server.close();
      }
    } finally {
      await local.close();
    }
    return EXIT.succeeded;
  });
}

function takeToken(): { token: string; isNew: boolean } {
  const given = process.env.WINDLASS_TOKEN?.trim();
  // No program that the server starts is to inherit it.
  delete process.env.WINDLASS_TOKEN;
  if (given && !/^[!-~]+$/.test(given)) throw new UsageError('WINDLASS_TOKEN must be ASCII, with no spaces');
  return { token: given || randomBytes(24).toString('base64url'), isNew: !given };
}

/** A second signal ends the process at once, which is no worse than a kill. */
function untilStopped(): Promise<void> {
  let isStopping = false;
  return new Promise((resolve) => {
    const onSignal = withoutEchoes(() => {
      if (isStopping) process.exit(EXIT.interrupted);
      isStopping = true;
      resolve();
    });
    for (const signal of STOP_SIGNALS) process.on(signal, onSignal);
  });
}
