import { counted } from '../../text/index.ts';
import { graphOf } from '../model/task-graph.ts';
import type { Call, Template } from '../schema/template.ts';

type After = ReadonlyMap<string, string | undefined>;

/** A template's calls, each with those that it waits for and the results that its `depends` names. */
export function orderedCalls({ steps = [], dag }: Template): (readonly [Call, After])[] {
  if (!dag) {
    const groups = steps.filter((group) => group.length > 0);
    return groups.flatMap((group, index) => {
      const after: After = new Map(groups[index - 1]?.map(({ name }) => [name.value, undefined]));
      return group.map((call) => [call, after] as const);
    });
  }
  const { tasks, dependencies } = graphOf(dag);
  return [...tasks].map(([name, call]) => {
    const terms = [...(call.depends?.value.matchAll(/(!?)([\w-]+)(?:\.(\w+))?/g) ?? [])];
    const asked = (other: string) =>
      terms
        .flatMap(([, not, task, result]) =>
          task === other && (not || result) ? `${not && 'not '}${result ?? 'Succeeded'}` : [],
        )
        .join(', ');
    return [call, new Map(dependencies.get(name)?.map((other) => [other, asked(other) || undefined]))];
  });
}

export function loopOf({ withItems, withParam, withSequence }: Call): string | undefined {
  if (withItems) return `each of ${counted(withItems.length, 'item')}`;
  if (withParam) return `each item of ${withParam.value}`;
  if (!withSequence) return undefined;
  const { start, end, count } = withSequence;
  return end ? `each number from ${start?.value ?? 0} to ${end.value}` : `each of ${count?.value} numbers`;
}
