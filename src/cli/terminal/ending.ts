import { shortName } from '../../dialect/node-paths.ts';
import { hasFailed, type History, type NodeRecord } from '../../kernel/index.ts';
import { printable } from '../../manifests/index.ts';
import { readLog, type Store, type StoredRun } from '../../store/index.ts';
import { asShellWord } from '../../text/index.ts';
import { pathOf, taskPathOf } from '../node-names.ts';
import { formatElapsed } from './elapsed.ts';
import { painterFor } from './paint.ts';
import { forTerminal } from './step-output.ts';

const MOST_CULPRITS = 5;
const LAST_LINES = 10;
const WIDEST_LINE = 400;

interface Culprit {
  readonly node: NodeRecord;
  /** How many siblings failed in the same way, such as earlier attempts or other items. */
  readonly alike: number;
}

/** A finished run's last words: how it ended and, if badly, which steps are to blame and what they last printed. */
export function describeEnding(store: Store, run: StoredRun, { root }: History, stream: NodeJS.WriteStream): string {
  if (!root?.outcome) return '';
  const paint = painterFor(stream);
  const time = formatElapsed((root.finishedAt ?? 0) - root.startedAt);
  if (!hasFailed(root)) return `${run.kind} ${run.name} ${paint('green', 'succeeded')} in ${time}\n`;

  const culprits = culpritsUnder(root);
  const told = culprits.slice(0, MOST_CULPRITS);
  const why = told[0]?.node === root || !root.outcome.message ? '' : `: ${printable(root.outcome.message)}`;
  const lines = [`${run.kind} ${run.name} ${paint('red', 'failed')} in ${time}${why}`];
  for (const culprit of told) {
    const [headline = '', ...rest] = accountOf(culprit, store.pathsOf(run.uid).log);
    lines.push(paint('bold', headline), ...rest);
  }
  if (culprits.length > told.length)
    lines.push(`… and ${culprits.length - told.length} more: windlass get ${run.name}`);
  return `${[...lines, ...nextSteps(store, run, told[0]?.node ?? root).map((line) => paint('dim', line))].join('\n')}\n`;
}

function nextSteps(store: Store, run: StoredRun, culprit: NodeRecord): string[] {
  const leftMs = (store.runs.expiryOf(run) ?? Infinity) - Date.now();
  if (leftMs <= 0) return ["Its time to live is over, so it is about to be deleted, and can't be retried."];
  const name = store.runs.referenceTo(run);
  const path = taskPathOf(culprit, shortName);
  const node = path === run.name ? '' : ` ${printable(asShellWord(path))}`;
  const hasShell =
    culprit.pod?.host === undefined && culprit.pod?.containers.some(({ startedAt }) => startedAt !== undefined);
  return [
    ...(hasShell ? [`Look inside the step:  windlass shell ${name}`] : []),
    `See why:               windlass explain ${name}${node}`,
    `Fix it and carry on:   windlass retry ${name}`,
    ...(leftMs < Infinity ? [`Its time to live has it deleted in ${formatElapsed(leftMs)}.`] : []),
  ];
}

/** The innermost failures that no enclosing node recovered from. */
export function culpritsUnder(root: NodeRecord): Culprit[] {
  const culprits = new Map<string, Culprit>();
  const failed = [root];
  for (const node of failed) {
    const inner = node.children.filter(hasFailed);
    for (const child of inner) failed.push(child);
    if (inner.length > 0 && !node.outcome?.detail) continue;
    const likeness = `${node.parent?.key} ${node.name.replace(/\(.*|[-\d]+$/s, '')} ${node.outcome?.message}`;
    culprits.set(likeness, { node, alike: (culprits.get(likeness)?.alike ?? -1) + 1 });
  }
  return [...culprits.values()];
}

function accountOf({ node, alike }: Culprit, logPath: string): string[] {
  const { message = 'failed', detail } = node.outcome ?? {};
  const others = alike > 0 ? ` (and ${alike} like it)` : '';
  const containers = node.pod?.containers ?? [];
  const step =
    containers.find(({ blamed }) => blamed) ??
    containers.find(({ role, state }) => role !== 'sidecar' && state === 'stopped');
  if (detail) return [`${printable(pathOf(node))} failed${others}:`, detail];
  const exited = step?.state === 'exited' && step.exitCode;
  const headline = exited
    ? `step ${step.label} exited with code ${step.exitCode}`
    : `${step?.label ?? pathOf(node)}: ${message}`;
  const tail = step ? lastLines(logPath, node, step.name) : [];
  const hint =
    step?.exitCode === 127
      ? [`  127 means that a command, or the interpreter on a script's #! line, wasn't found`]
      : [];
  return [`✗ ${printable(headline)}${others}`, ...tail.map((line) => `  | ${line}`), ...hint];
}

function lastLines(logPath: string, { key, generation }: NodeRecord, container: string): string[] {
  const starts: number[] = [];
  let start = 0;
  for (const frame of readLog(logPath)) {
    const isOfStep = frame.key === key && frame.container === container && (frame.generation ?? 0) === generation;
    if (isOfStep && starts.push(start) > LAST_LINES) starts.shift();
    start = frame.end;
  }
  let text = '';
  for (const at of starts) {
    for (const frame of readLog(logPath, at)) {
      text += frame.read().toString();
      break;
    }
  }
  const lines = text.split('\n').slice(-LAST_LINES - 1, -1);
  return lines.map((line) => forTerminal(line.length > WIDEST_LINE ? `${line.slice(0, WIDEST_LINE)}…` : line));
}
