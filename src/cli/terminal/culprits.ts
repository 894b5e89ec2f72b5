// What a failed run's last words say of each node that is to blame.
import { culpritsUnder } from '../../engine/culprits.ts';
import { pathOf, type NodeRecord } from '../../kernel/index.ts';
import { readLog } from '../../store/index.ts';
import { clipped, printable } from '../../text/index.ts';
import { forTerminal } from './step-output.ts';

const LAST_LINES = 10;
const WIDEST_LINE = 400;

interface Culprit {
  readonly node: NodeRecord;
  /** How many siblings failed in the same way, such as earlier attempts or other items. */
  alike: number;
}

export function distinctCulprits(root: NodeRecord): Culprit[] {
  const culprits = new Map<string, Culprit>();
  for (const node of culpritsUnder(root)) {
    const task = node.name.replace(/\(.*|(?<![-\d])[-\d]+$/s, '');
    const likeness = `${node.parent?.key} ${task} ${node.outcome?.message}`;
    const first = culprits.get(likeness);
    if (first) first.alike++;
    else culprits.set(likeness, { node, alike: 0 });
  }
  return [...culprits.values()];
}

/** A headline, and then the fault in full or what the step last printed. */
export function accountOf({ node, alike }: Culprit, logPath: string): string[] {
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
  return lines.map((line) => forTerminal(clipped(line, WIDEST_LINE)));
}
