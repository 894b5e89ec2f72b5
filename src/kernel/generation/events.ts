import { sharedFact, type History, type NodeRecord } from '../history.ts';
import type { JournalEvent } from '../journal.ts';
import { isSame } from './fingerprint.ts';

/** The rehearsed nodes that go into the new generation: finished ones, daemons still needed, and all above them. */
export function survivorsOf(rehearsed: History): Set<string> {
  const keys = new Set<string>();
  for (const node of rehearsed.nodes.values()) {
    const isWanted = node.outcome !== undefined || !node.parent || (node.ip !== undefined && !node.pod);
    for (let at = isWanted ? node : undefined; at && !keys.has(at.key); at = at.parent) keys.add(at.key);
  }
  return keys;
}

/** Turns `past` into what survives of `rehearsed`. Nodes that are the same in both cost nothing. */
export function eventsBetween(
  past: History,
  rehearsed: History,
  survivors: ReadonlySet<string>,
  now: number,
): JournalEvent[] {
  const dropped = [...past.nodes.values()].filter(
    ({ key, parent }) => !survivors.has(key) && parent && survivors.has(parent.key),
  );
  const reopened = [...rehearsed.nodes.values()].filter(
    (node) => survivors.has(node.key) && !isIntact(node, past.node(node.key)),
  );
  const reopenedKeys = new Set(reopened.map(({ key }) => key));
  // All who shared such a name do so again, so that the last still wins.
  const reshared = new Set(rehearsed.shares.filter(({ key }) => reopenedKeys.has(key)).map(({ name }) => name));
  const shares = rehearsed.shares.filter(({ key, name }) => reshared.has(name) && survivors.has(key));
  return [
    { type: 'generation', at: now, dropped: dropped.map(({ key }) => key), reopened: [...reopenedKeys] },
    ...reopened.flatMap((node) => eventsOf(node, now)),
    ...shares,
    { type: 'alive', at: now },
  ];
}

const isFinished = ({ outcome, parent }: NodeRecord) => outcome !== undefined && parent !== undefined;

function isIntact(node: NodeRecord, past: NodeRecord): boolean {
  const isWithin = (some: NodeRecord['facts'], all: NodeRecord['facts']) =>
    !some || [...some].every(([name, value]) => isSame(value, all?.get(name)));
  return (
    isFinished(node) &&
    node.pod === past.pod &&
    node.name === past.name &&
    node.kind === past.kind &&
    isSame(node.info, past.info) &&
    isSame(node.outcome, past.outcome) &&
    isWithin(node.facts, past.facts) &&
    isWithin(node.notes, past.notes)
  );
}

/** One that stays open starts now, so that limits counted from its start are whole again. */
function eventsOf(node: NodeRecord, now: number): JournalEvent[] {
  const { key, name, kind, transparent, info, ip, pod, outcome, finishedAt = now } = node;
  const start = isFinished(node) ? { at: node.startedAt, generation: node.generation } : { at: now };
  const events: JournalEvent[] = [
    { type: 'start', key, parent: node.parent?.key, name, kind, transparent, info, ...start },
  ];
  for (const [name, value] of node.facts ?? []) {
    if (!name.startsWith(sharedFact(''))) events.push({ type: 'fact', key, name, value });
  }
  for (const [name, value] of node.notes ?? []) events.push({ type: 'note', key, name, value });
  if (ip !== undefined) events.push({ type: 'ready', key, ip });
  // A root that ended in the rehearsal has only to end again.
  if (pod && outcome) events.push({ type: 'pod', key, result: pod });
  if (outcome && isFinished(node)) events.push({ type: 'end', key, at: finishedAt, outcome });
  return events;
}
