import { join } from 'node:path';
import type { Dialect, Program, RunIdentity } from '../../dialect/index.ts';
import { execute, History, Limiter, systemClock, type Journal, type RunSetup } from '../../kernel/index.ts';
import type { JsonObject } from '../../manifests/index.ts';
import type { PodDriver } from '../../pod/index.ts';
import { createClusterDriver } from '../../runtimes/kubernetes/index.ts';
import { errorMessage, onAbort } from '../../system/index.ts';
import type { Loaded } from '../input/load.ts';
import type { Pins } from '../input/pins.ts';
import { historyOf } from '../journal/history.ts';
import { journalWriter, type StoredJournal } from '../journal/segments.ts';
import { ownerReferenceTo } from '../names.ts';
import type { Term } from '../settings.ts';
import type { ChildRuns } from '../status/children.ts';
import type { Publisher } from '../status/publisher.ts';
import type { ObjectWriter } from '../status/writer.ts';
import { Housekeeping } from './housekeeping.ts';
import type { Requests } from './requests.ts';
import { worldFor } from './world.ts';

const CANCELLED = { cause: 'stop', message: 'its own object asked for that' };
const NO_LOG = { write: () => undefined, end: () => undefined };

/** A run as the cluster shows it. */
export interface Shown {
  readonly dialect: Dialect;
  readonly identity: RunIdentity;
  readonly writer: ObjectWriter;
  readonly children: ChildRuns;
  readonly publisher: Publisher;
}

interface Turn extends Pick<RunSetup, 'locks' | 'halt'> {
  readonly loaded: Loaded;
  readonly program: Program;
  readonly stored: StoredJournal;
  readonly requests: Requests;
}

/** Wires a run to the cluster, and takes it from wherever its journal ends. If it halts, this rejects and its pods run on. */
export async function drive(term: Term, shown: Shown, turn: Turn): Promise<History> {
  const { dialect, identity, writer, children, publisher } = shown;
  const { loaded, stored, requests } = turn;
  const { client, settings, metrics } = term;
  const halt = new AbortController();
  const unlink = onAbort(turn.halt, () => halt.abort(turn.halt.reason));
  loaded.lookups.onLateMiss = (error) => halt.abort(error);
  // The kernel's own take their places at the first event, before anything reads them.
  let history = new History();
  let committed = () => Promise.resolve(true);

  const pods = createClusterDriver({
    client,
    namespace: identity.namespace,
    run: identity,
    owner: ownerReferenceTo(writer.object),
    podOwner: async (key) => ownerReferenceTo(await children.ownerOf(history.node(key), history)),
    mapImage: (reference) => reference,
    agentImage: settings.image,
    registries: { ...settings.registries, cacheFolder: join(settings.scratchFolder, identity.namespace) },
    fence: settings.fence,
    keepsPods: true,
    skipsLogs: true,
    warn: (message) => writer.warn('PodWarning', message),
  });
  let housekeeping: Promise<Housekeeping> | undefined;
  const keepHouse = async (resource: JsonObject) => {
    const made = new Housekeeping(term, writer.object, resource);
    await made.beforeFirstPod();
    return made;
  };
  const driver: PodDriver = {
    async run(plan, attempt) {
      const stop = new AbortController();
      const unlinks = [
        onAbort(attempt.signal, () => stop.abort(attempt.signal.reason)),
        requests.onCancel(history.node(attempt.id), () => stop.abort(CANCELLED)),
      ];
      try {
        await (housekeeping ??= keepHouse(dialect.status(identity, history)));
        const result = await pods.run(plan, { ...attempt, signal: stop.signal });
        if (!halt.signal.aborted) metrics.pods.inc({ outcome: result.outcome });
        return result;
      } finally {
        for (const each of unlinks) each();
      }
    },
    async remove(key) {
      await pods.remove(key);
      (await housekeeping)?.afterPod(key, history.node(key).pod?.outcome === 'succeeded', turn.halt);
    },
  };

  const world = worldFor(
    term,
    writer,
    Object.assign(pods.connect.bind(pods), { isPodAddress: pods.isPodAddress }),
    halt.signal,
  );
  try {
    const finished = await execute(turn.program.root(identity), {
      journal: journalOf(term, writer, stored, loaded.pins, () => publisher.refresh({ history, committed })),
      clock: systemClock,
      driver,
      jobs: new Limiter(settings.jobs),
      locks: turn.locks,
      world,
      halt: halt.signal,
      podsRunOn: true,
      subscribe: (_, deliver) => requests.subscribe(history, (now) => dialect.nodesById?.(identity, now), deliver),
      openLog: () => NO_LOG,
      observe(event, current, awaitCommit) {
        committed = awaitCommit;
        if (history !== current) for (const node of (history = current).nodes.values()) children.touch(node);
        if ('key' in event && history.nodes.has(event.key)) children.touch(history.node(event.key));
      },
    });
    await pods.close({ keepsClaims: true });
    return finished;
  } catch (error) {
    await pods
      .close()
      .catch((failure: unknown) => term.log.debug({ error: errorMessage(failure) }, 'a watch did not close'));
    throw error;
  } finally {
    unlink();
    halt.abort();
  }
}

/** The pins go with the first commit, so they cost no request of their own. */
function journalOf(
  term: Term,
  { object }: ObjectWriter,
  stored: StoredJournal,
  pins: Pins,
  onCommit: () => void,
): Journal {
  const write = journalWriter(term.client, object, stored.segmentCount, term.signal);
  let unsaved = pins.run || pins.objects.length > 0 ? pins : undefined;
  return {
    replay: () => historyOf(stored),
    async append(events) {
      const done = term.metrics.commits.startTimer();
      await write({ events, pins: unsaved });
      unsaved = undefined;
      done();
      onCommit();
    },
  };
}
