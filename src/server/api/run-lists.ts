import { setImmediate as nextTurn } from 'node:timers/promises';
import type { RunFilter } from '../backend.ts';
import { streamOf } from '../http/streams.ts';
import type { RunKind } from '../kinds.ts';
import { fieldPicker } from './fields.ts';
import { streamMessages } from './messages.ts';
import { presentIfThere, remainsOf, runNamed } from './present.ts';
import { pageOf, type Call } from './request.ts';
import { runFilterOf } from './run-filter.ts';

const RUNS_AT_A_TIME = 100;

/** A list with no limit may be larger than memory, so it is written as it is read. */
export async function listRuns(c: Call, filter: RunFilter): Promise<Response> {
  const { backend } = c.var;
  const { limit = Infinity, after } = pageOf(c);
  const pickItem = fieldPicker(c.req.query('fields'), 'items.');
  const pickMetadata = fieldPicker(c.req.query('fields'), 'metadata.');
  let page = await backend.runs.list(filter, { limit: Math.min(limit, RUNS_AT_A_TIME), after });
  async function* parts() {
    let [left, separator] = [limit, ''];
    yield '{"items":[';
    for (;;) {
      let text = '';
      for (const run of page.items) {
        const resource = await presentIfThere(backend, run);
        if (!resource) continue;
        text += separator + JSON.stringify(pickItem(resource));
        separator = ',';
      }
      if (text !== '') yield text;
      left -= page.items.length;
      if (left <= 0 || page.next === undefined) break;
      await nextTurn();
      page = await backend.runs.list(filter, { limit: Math.min(left, RUNS_AT_A_TIME), after: page.next });
    }
    yield `],"metadata":${JSON.stringify(pickMetadata({ continue: page.next }))}}`;
  }
  return streamOf(c, parts, 'application/json');
}

export async function watchRuns(c: Call, kind: RunKind): Promise<Response> {
  const { backend } = c.var;
  const asked = runFilterOf(c, kind);
  // As upstream does, so that waiting for a run which isn't there is an error and not a hang.
  const named = asked.name?.match === 'exact' && asked.namespace !== undefined;
  const filter = named ? { ...asked, name: undefined, uid: (await runNamed(c, kind, asked.name?.text)).uid } : asked;
  const pick = fieldPicker(c.req.query('fields'), 'result.object.');
  return streamMessages(c, async function* (signal) {
    for await (const { type, run } of backend.runs.watch(filter, signal)) {
      const resource = (await presentIfThere(backend, run)) ?? (type === 'deleted' ? remainsOf(run) : undefined);
      if (resource) yield [{ type: type.toUpperCase(), object: pick(resource) }];
    }
  });
}
