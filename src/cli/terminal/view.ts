import { suspendedForMs } from '../../dialect/outline.ts';
import type { RunListener } from '../../engine/index.ts';
import { pathOf, type History, type JournalEvent } from '../../kernel/index.ts';
import { asShellWord } from '../../text/index.ts';
import { formatElapsed } from './elapsed.ts';
import { MARKS } from './node-state.ts';

/** How a run in the foreground is shown. */
export interface View extends Required<Omit<RunListener, 'onFailure'>> {
  say(line: string): void;
  close(): void;
}

/** What to type in another terminal, when the run can't go on without it. `reference` is what to call the run. */
export function callToAction(reference: string, event: JournalEvent, history: History): string | undefined {
  const suspended =
    event.type === 'signal' ? event.signal.kind === 'suspend' : event.type === 'takeover' && history.suspended;
  if (suspended) return `Suspended until: windlass resume ${reference}`;
  if (event.type !== 'wait' || !event.wants) return undefined;
  const node = history.node(event.key);
  const path = pathOf(node);
  const limitMs = suspendedForMs(node);
  const how = limitMs === undefined ? '; release it' : ` for ${formatElapsed(limitMs)}; release it sooner`;
  const values = event.wants
    .map(({ name, choices }) => ` -p ${asShellWord(`${name}=${choices?.join('|') ?? 'VALUE'}`)}`)
    .join('');
  return `${MARKS.waiting[1]} ${path} is suspended${how} with: windlass resume ${reference} ${asShellWord(path)}${values}`;
}
