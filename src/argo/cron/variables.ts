import { objectOf } from '../model/raw-json.ts';
import type { Named, Value } from '../references/bindings.ts';

export interface CronFacts {
  readonly name: string;
  readonly namespace: string;
  readonly labels: Readonly<Record<string, string>>;
  readonly annotations: Readonly<Record<string, string>>;
  readonly succeeded: number;
  readonly failed: number;
  readonly lastScheduledTime?: number;
}

/** What follows `cronworkflow.`. Upstream gives the labels for the annotations, which is a slip that isn't copied. */
export function cronVariables(facts: CronFacts): Named<Value> {
  const { name, namespace, succeeded, failed, lastScheduledTime } = facts;
  const counted = (count: number) => ({ data: BigInt(count), text: String(count) });
  const last = lastScheduledTime === undefined ? null : new Date(lastScheduledTime);
  const variables = new Map<string, Value>([
    ['name', name],
    ['namespace', namespace],
    ['succeeded', counted(succeeded)],
    ['failed', counted(failed)],
    ['lastScheduledTime', { data: last, text: last?.toISOString().replace('.000', '') ?? '' }],
  ]);
  for (const family of ['labels', 'annotations'] as const) {
    const entries = Object.entries(facts[family]);
    for (const [key, value] of entries) variables.set(`${family}.${key}`, value);
    variables.set(`${family}.json`, objectOf(entries.map(([key, value]) => [key, JSON.stringify(value)])));
  }
  return variables;
}
