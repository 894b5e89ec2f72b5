import type { History, JournalEvent } from '../../kernel/index.ts';
import { printable } from '../../text/index.ts';
import { formatElapsed } from './elapsed.ts';
import { MARKS, remarkOn } from './node-state.ts';
import { Pulls } from './pulls.ts';
import { labellerFor } from './step-output.ts';
import { callToAction, type View } from './view.ts';
import { writeOut } from './write.ts';

/** For logs and pipes: steps' output, and a line on standard error as each task ends. */
export function plainView(reference: string, logs: NodeJS.WriteStream): View {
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
    saySoon(line);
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
      const line = callToAction(reference, event, history) ?? progress(event, history);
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
