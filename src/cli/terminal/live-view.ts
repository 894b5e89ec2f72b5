import { createLogUpdate } from 'log-update';
import type { History } from '../../kernel/index.ts';
import { printable } from '../../text/index.ts';
import { painterFor } from './paint.ts';
import { Pulls } from './pulls.ts';
import { labellerFor } from './step-output.ts';
import { renderTree } from './tree.ts';
import { callToAction, type View } from './view.ts';
import { writeOut } from './write.ts';

const REDRAW_MS = 80;
const MOST_HELD_BYTES = 64 * 1024;
const NODES_PER_MS_OF_REST = 50;
const FINAL_ROWS = 40;

/** For a terminal: steps' output scrolls by above a tree of the tasks that is redrawn in place. */
export function liveView(reference: string, logs: NodeJS.WriteStream): View {
  const screen = process.stderr;
  const paint = painterFor(screen);
  const label = labellerFor(logs);
  // The cursor stays visible, since nothing could show it again after a kill.
  const live = createLogUpdate(screen, { showCursor: true });
  const pulls = new Pulls();
  let history: History | undefined;
  let held: Buffer[] = [];
  let heldBytes = 0;

  const tree = (rows: number) =>
    history?.root
      ? renderTree(history.root, { now: Date.now(), paint, rows, columns: (screen.columns || 80) - 1 })
      : [];
  // Output is held until the next redraw, so that the tree isn't missing in between.
  const flush = (text = '') => {
    if (held.length > 0 || text) live.clear();
    if (held.length > 0) logs.write(Buffer.concat(held));
    if (text) screen.write(text);
    [held, heldBytes] = [[], 0];
  };
  let restUntil = 0;
  const redraw = () => {
    const start = performance.now();
    if (start < restUntil) return;
    flush();
    const rows = Math.max(4, Math.floor((screen.rows || 24) / 2));
    live(['', ...tree(rows), ...pulls.bars((screen.columns || 80) - 1).slice(0, rows / 2)].join('\n'));
    // Drawing a huge run takes long, and the engine shares this thread.
    restUntil = start + (history?.nodes.size ?? 0) / NODES_PER_MS_OF_REST;
  };
  const timer = setInterval(redraw, REDRAW_MS);
  const say = (line: string) => flush(`${paint('yellow', printable(line))}\n`);

  return {
    say,
    onWarning: (message) => say(`warning: ${message}`),
    onPull(progress) {
      const line = pulls.update(progress);
      if (line !== undefined && progress.stage === 'done') flush(`${printable(line)}\n`);
    },
    onLines(origin, lines) {
      const labelled = label(origin.label, lines);
      if (!logs.isTTY) return writeOut(logs, labelled);
      held.push(labelled);
      if ((heldBytes += labelled.length) > MOST_HELD_BYTES) flush();
      return undefined;
    },
    onEvent(event, latest) {
      history = latest;
      const line = callToAction(reference, event, latest);
      if (line !== undefined) say(line);
    },
    close() {
      clearInterval(timer);
      flush(`\n${tree(FINAL_ROWS).join('\n')}\n\n`);
    },
  };
}
