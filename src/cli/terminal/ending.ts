import { shortName } from '../../dialect/node-paths.ts';
import { settingsOf } from '../../engine/index.ts';
import { hasFailed, type History, type NodeRecord } from '../../kernel/index.ts';
import type { Store, StoredRun } from '../../store/index.ts';
import { asShellWord, printable } from '../../text/index.ts';
import { taskPathOf } from '../node-names.ts';
import { accountOf, distinctCulprits } from './culprits.ts';
import { formatElapsed } from './elapsed.ts';
import { painterFor } from './paint.ts';

const LONGEST_PATH = 100;
const MOST_CULPRITS = 5;

/** A finished run's last words: how it ended and, if badly, which steps are to blame and what they last printed. */
export function describeEnding(store: Store, run: StoredRun, { root }: History, stream: NodeJS.WriteStream): string {
  if (!root?.outcome) return '';
  const paint = painterFor(stream);
  const title = printable(`${run.kind} ${run.name}`);
  const time = formatElapsed((root.finishedAt ?? 0) - root.startedAt);
  if (!hasFailed(root)) return `${title} ${paint('green', 'succeeded')} in ${time}\n`;

  const culprits = distinctCulprits(root);
  const told = culprits.slice(0, MOST_CULPRITS);
  const why = told[0]?.node === root || !root.outcome.message ? '' : `: ${printable(root.outcome.message)}`;
  const lines = [`${title} ${paint('red', 'failed')} in ${time}${why}`];
  for (const culprit of told) {
    const [headline = '', ...rest] = accountOf(culprit, store.pathsOf(run.uid).log);
    lines.push(paint('bold', headline), ...rest);
  }
  if (culprits.length > told.length)
    lines.push(`… and ${culprits.length - told.length} more: windlass get ${store.runs.referenceTo(run)}`);
  for (const line of nextSteps(store, run, told[0]?.node ?? root)) lines.push(paint('dim', line));
  return `${lines.join('\n')}\n`;
}

function nextSteps(store: Store, run: StoredRun, culprit: NodeRecord): string[] {
  const leftMs = (store.runs.expiryOf(run) ?? Infinity) - Date.now();
  if (leftMs <= 0) return ["Its time to live is over, so it is about to be deleted, and can't be retried."];
  const name = store.runs.referenceTo(run);
  const path = taskPathOf(culprit, shortName);
  // Unasked, `explain` goes to the same node.
  const node = path === run.name || path.length > LONGEST_PATH ? '' : ` ${printable(asShellWord(path))}`;
  const isDry = settingsOf(store.runs.inputOf(run)).runtimes[0] === 'mock';
  const hasShell =
    !isDry &&
    culprit.pod?.host === undefined &&
    culprit.pod?.containers.some(({ startedAt }) => startedAt !== undefined);
  return [
    ...(hasShell ? [`Look inside the step:  windlass shell ${name}`] : []),
    `See why:               windlass explain ${name}${node}`,
    `Fix it and carry on:   windlass retry ${name}`,
    ...(leftMs < Infinity ? [`Its time to live has it deleted in ${formatElapsed(leftMs)}.`] : []),
  ];
}
