import { suspendedForMs } from '../../dialect/outline.ts';
import type { RunListener } from '../../engine/index.ts';
import type { History, JournalEvent } from '../../kernel/index.ts';
import { printable } from '../../manifests/index.ts';
import { asShellWord } from '../../text/index.ts';
import { pathOf } from '../node-names.ts';
import { formatElapsed } from './elapsed.ts';
import { MARKS, remarkOn } from './node-state.ts';
import { Pulls } from './pulls.ts';
import { labellerFor, writeOut } from './step-output.ts';

/** How a run in the foreground is shown. */
export interface View extends Required<Omit<RunListener, 'onFailure'>> {
  say(line: string): void;
  close(): void;
}

/** For logs and pipes: steps' output, and a line on standard error as each task ends. */
export function plainView(runName: string, logs: NodeJS.WriteStream): View {
  const label = labellerFor(logs);
  // Tasks that end together are told in one write.
  let held = '';
  const flush = () => {
    if (held !== '') process.stderr.write(held);
    held = '';
  };
  const saySoon = (line: string) => {
    if (held === '') setImmediate(flush);
    held += `${printable(line)}\n`;
  };
  const say = (line: string) => {
    held += `${printable(line)}\n`;
    flush();
  };
  const pulls = new Pulls();
  return {
    say,
    onPull(progress) {
      const line = pulls.update(progress);
      if (line !== undefined) say(line);
    },
    onWarning: (message) => say(`warning: ${message}`),
    onLines(origin, lines) {
      flush();
      return writeOut(logs, label(origin.label, lines));
    },
    onEvent(event, history) {
      const line = callToAction(runName, event, history) ?? progress(event, history);
      if (line !== undefined) saySoon(line);
    },
    close: flush,
  };
}

function progress(event: JournalEvent, history: History): string | undefined {
  if (event.type !== 'end' && !(event.type === 'wait' && event.reason)) return undefined;
  const node = history.node(event.key);
  const remark = remarkOn(node);
  if (event.type === 'wait') return `${MARKS.waiting[1]} ${node.name} is ${remark}`;
  if (!node.parent || node.transparent || node.children.length > 0) return undefined;
  const { phase } = event.outcome;
  const ending =
    phase === 'skipped'
      ? phase
      : `${phase === 'error' ? 'failed' : phase} in ${formatElapsed(event.at - node.startedAt)}`;
  return `${MARKS[phase][1]} ${node.name} ${ending}${remark ? `: ${remark}` : ''}`;
}

/** What to type in another terminal, when the run can't go on without it. */
export function callToAction(runName: string, event: JournalEvent, history: History): string | undefined {
  const suspended =
    event.type === 'signal' ? event.signal.kind === 'suspend' : event.type === 'takeover' && history.suspended;
  if (suspended) return `Suspended until: windlass resume ${runName}`;
  if (event.type !== 'wait' || !event.wants) return undefined;
  const node = history.node(event.key);
  const path = pathOf(node);
  const limitMs = suspendedForMs(node);
  const how = limitMs === undefined ? '; release it' : ` for ${formatElapsed(limitMs)}; release it sooner`;
  const values = event.wants.map(({ name, choices }) => ` -p ${name}=${choices?.join('|') ?? 'VALUE'}`).join('');
  return `${MARKS.waiting[1]} ${path} is suspended${how} with: windlass resume ${runName} ${asShellWord(path)}${values}`;
}
