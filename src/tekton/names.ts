import { hash } from 'node:crypto';

const LONGEST_NAME = 63;

/** A run's own facts, as its `context` variables and labels give them. */
export interface Identity {
  readonly name: string;
  readonly namespace: string;
  readonly uid: string;
}

/** The parent's name and the suffix or, where that is too long for Kubernetes, what Tekton shortens it to. */
function childName(parent: string, suffix: string): string {
  if (parent.length + suffix.length <= LONGEST_NAME) return parent + suffix;
  const room = LONGEST_NAME - 32;
  if (suffix.length < room) return parent.slice(0, room - suffix.length) + hash('md5', parent) + suffix;
  return (parent.slice(0, room) + hash('md5', parent + suffix) + suffix)
    .slice(0, LONGEST_NAME)
    .replace(/[^a-z\d]+$/, '');
}

/** The uid is derived too, so that a resumed run gives its children the same one. */
export function childIdentity(parent: Identity, suffix: string): Identity {
  const uid = hash('md5', parent.uid + suffix).replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
  return { name: childName(parent.name, suffix), namespace: parent.namespace, uid };
}

/** Where shortening would lose a combination's index, the name is cut further to end with it. */
export function combinationIdentity(parent: Identity, task: string, index: number, count: number): Identity {
  if (count === 1) return childIdentity(parent, `-${task}`);
  const identity = childIdentity(parent, `-${task}-${index}`);
  if (identity.name.endsWith(`-${index}`)) return identity;
  const stem = childName(parent.name, `-${task}`).slice(0, LONGEST_NAME - `-${count}`.length);
  return { ...identity, name: `${stem}-${index}` };
}

export function podIdentity(taskRun: Identity, attempt: number): Identity {
  return childIdentity(taskRun, podSuffix(attempt));
}

export function podName(taskRun: string, attempt: number): string {
  return childName(taskRun, podSuffix(attempt));
}

function podSuffix(attempt: number): string {
  return attempt === 0 ? '-pod' : `-pod-retry${attempt}`;
}
