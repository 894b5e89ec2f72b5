// The backend of `windlass serve`: a home folder, whose submitted runs this process drives.
import { UsageError } from '../../engine/index.ts';
import type { Store } from '../../store/index.ts';
import type { Backend } from '../backend.ts';
import { LocalDefinitions } from './definitions.ts';
import { expireRuns } from './expiry.ts';
import { DrivenRuns } from './driven-runs.ts';
import { Intake } from './intake.ts';
import { LocalRuns } from './runs.ts';
import { followSchedules } from './schedules.ts';
import type { LocalSetup } from './setup.ts';

export { checkOperatorsFiles } from './admission.ts';
export type { Log } from './setup.ts';

interface LocalServer {
  readonly backend: Backend;
  readonly runtime: string | undefined;
  /** Resumes the runs that a server owned, and starts on schedules and times to live. */
  begin(): Promise<void>;
  /** Stops the pods, and leaves the runs for the next server to resume. */
  close(): Promise<void>;
}

export async function openLocalServer(store: Store, setup: LocalSetup): Promise<LocalServer> {
  const release = store.claimServer();
  if (!release) throw new UsageError(`another server is using ${store.home}; WINDLASS_HOME chooses another folder`);
  const driven = await DrivenRuns.open(store, setup);
  const intake = new Intake(store, setup);
  const runs = new LocalRuns(store, driven, intake, setup);
  const definitions = new LocalDefinitions(store, intake);
  definitions.adopt(setup.resources);
  const stops: (() => Promise<void>)[] = [];
  return {
    runtime: driven.settings.runtimes[0],
    backend: {
      runs,
      definitions,
      whoAmI: async () => ({ subject: 'windlass' }),
      namespaces: async () => [...new Set([...store.listing.namespaces(), ...store.definitions.namespaces()])].sort(),
      lint: (namespace, manifest) => intake.lint(namespace, manifest),
    },
    async begin() {
      await driven.resumeOwned();
      stops.push(await followSchedules(store, runs, definitions, setup.log), expireRuns(store, runs, setup.log));
    },
    async close() {
      await Promise.all([...stops.map((stop) => stop()), driven.close()]);
      release();
    },
  };
}
