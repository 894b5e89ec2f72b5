import type { RunBackend } from '../../server/backend.ts';
import { notFound } from '../../server/refusal.ts';
import { retry, signal } from './acting.ts';
import type { Caller } from './caller.ts';
import { jsonOf } from './definitions.ts';
import { findRun } from './find-run.ts';
import { findListed, listHeads, listRuns } from './listing.ts';
import { checkLogs, logsOf } from './logs.ts';
import { openRun } from './open-run.ts';
import { refuse } from './refusals.ts';
import { resubmit, submit } from './submission.ts';
import { kindOf } from './summaries.ts';
import { watchRuns } from './watch.ts';

export function runsFor(caller: Caller): RunBackend {
  return {
    list: (filter, page) => listRuns(caller, filter, page),
    watch: (filter, stop, { onlyChanges = false } = {}) => watchRuns(caller, filter, { signal: stop, onlyChanges }),
    get: async (reference) => caller.directory.note(await findRun(caller, reference)),
    open: (run) => openRun(caller, run),
    async resourceOf(run) {
      const object = await findListed(caller, run);
      if (!object) throw notFound(kindOf(run), run.name);
      // Upstream's runs always have one.
      return { status: {}, ...jsonOf(object) };
    },
    async labels(namespace) {
      const labels = new Map<string, Set<string>>();
      for (const { head } of await listHeads(caller, { namespace }))
        for (const [key, value] of Object.entries(head.labels))
          labels.set(key, (labels.get(key) ?? new Set()).add(value));
      return new Map([...labels.keys()].sort().map((key) => [key, [...(labels.get(key) ?? [])].sort()]));
    },
    submit: (namespace, manifest, options) => submit(caller, namespace, manifest, options?.dryRun),
    signal: (run, signals) => signal(caller, run, signals),
    retry: (run, options) => retry(caller, run, options),
    resubmit: (run, options) => resubmit(caller, run, options),
    async delete({ kind, namespace, name, uid }) {
      await caller.objects(kindOf({ kind }), namespace).delete(name, { uid }).catch(refuse);
    },
    checkLogs: (run, query) => checkLogs(caller, run, query),
    logs: (run, query, stop) => logsOf(caller, run, query, stop),
    artifact: async (run, location, path = []) =>
      (await import('./artifacts.ts')).artifactOf(caller, run, location, path),
  };
}
