import type { Blueprint, Call, Callee } from '../../dialect/index.ts';
import type { Paint } from '../terminal/paint.ts';
import { calleeOf, conditionsOf, oneLine } from './labels.ts';

/** A tree of calls, each after those that it waits for. A group's calls are listed only where it first appears. */
export function asText(title: string, { roots: [entry, ...hooks] }: Blueprint, paint: Paint): string {
  const lines = [paint('bold', oneLine(title))];
  const [listed, open] = [new Set<Callee>(), new Set<Callee>()];
  const list = (calls: readonly Call[], indent: string): void => {
    for (const [index, call] of inOrder(calls).entries()) {
      const isLast = index === calls.length - 1;
      const inner = indent + (isLast ? '   ' : '│  ');
      const { callee } = call;
      const again = open.has(callee) ? 'recursion' : listed.has(callee) && 'as above';
      const notes = [calleeOf(call) && `(${calleeOf(call)})`, again && `↻ ${again}`, placeOf(call)].filter(Boolean);
      lines.push(
        `${indent}${isLast ? '└─' : '├─'} ${oneLine(call.name)}${notes.length > 0 ? paint('dim', `  ${notes.join('  ')}`) : ''}`,
      );
      const rail = callee.calls.length > 0 && !again ? '│ ' : '  ';
      for (const line of conditionsOf(call)) lines.push(inner + rail + paint('yellow', line));
      if (callee.steps.length > 1)
        lines.push(inner + rail + paint('dim', oneLine(`steps: ${callee.steps.map(({ name }) => name).join(', ')}`)));
      for (const { name, when } of callee.steps)
        if (when) lines.push(inner + rail + paint('yellow', oneLine(`${name} when ${when.text}`)));
      if (!again) enter(callee, callee.calls, inner);
    }
  };
  const enter = (callee: Callee, calls: readonly Call[], indent: string): void => {
    if (callee.kind !== 'group') return;
    listed.add(callee);
    open.add(callee);
    list(calls, indent);
    open.delete(callee);
  };
  if (entry.callee.kind === 'group') enter(entry.callee, [...entry.callee.calls, ...hooks], '');
  else list([entry, ...hooks], '');
  return `${lines.join('\n')}\n`;
}

function placeOf({ after, isFinal }: Call): string | undefined {
  if (isFinal) return 'finally';
  const names = [...after].map(([name, asked]) => (asked ? `${name} (${asked})` : name));
  return names.length > 0 ? oneLine(`after ${names.join(', ')}`) : undefined;
}

/** As written, but for those that are written before something they wait for. */
function inOrder(calls: readonly Call[]): Call[] {
  const byName = new Map(calls.map((call) => [call.name, call]));
  const [seen, ordered] = [new Set<Call>(), new Set<Call>()];
  const pending = [...calls.filter(({ isFinal }) => !isFinal), ...calls.filter(({ isFinal }) => isFinal)].reverse();
  for (let call = pending.pop(); call; call = pending.pop()) {
    if (seen.has(call)) ordered.add(call);
    else {
      seen.add(call);
      const before = [...call.after.keys()]
        .flatMap((name) => byName.get(name) ?? [])
        .filter((other) => !seen.has(other));
      for (const next of [call, ...before.reverse()]) pending.push(next);
    }
  }
  return [...ordered];
}
