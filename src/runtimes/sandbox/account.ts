import { readFileSync } from 'node:fs';
import { PlanError } from '../../pod/index.ts';
import type { FileView } from './file-view.ts';

export interface Account {
  readonly uid: number;
  readonly gid: number;
  readonly otherGroups: readonly number[];
  readonly home: string;
}

const MAX_ID = 2 ** 31 - 1; // Kubernetes' limit

/** Looks up `user`, `uid`, `user:group` or `uid:gid` in the container's own /etc/passwd and /etc/group. */
export function findAccount(view: FileView, spec: string): Account {
  const [name, group] = spec.split(':');
  const user = name || '0';
  const row = findRow(readTable(view, '/etc/passwd'), user);
  const uid = idOf(row, user, 'user');
  const groups = readTable(view, '/etc/group');
  const isMember = ([, , , members = '']: string[]) => row?.[0] && members.split(',').includes(row[0]);
  return {
    uid,
    gid: group ? idOf(findRow(groups, group), group, 'group') : Number(row?.[3]) || 0,
    otherGroups: groups.filter(isMember).map(([, , gid]) => Number(gid) || 0),
    home: row?.[5] || (uid === 0 ? '/root' : '/'),
  };
}

function readTable(view: FileView, path: string): string[][] {
  const entry = view.entry(view.resolve(path) ?? path);
  const lines = entry?.stats.isFile() ? readFileSync(entry.path, 'utf8').split('\n') : [];
  return lines.map((line) => line.split(':'));
}

function findRow(table: readonly string[][], nameOrId: string): string[] | undefined {
  return table.find((row) => row[/^\d+$/.test(nameOrId) ? 2 : 0] === nameOrId);
}

function idOf(row: readonly string[] | undefined, nameOrId: string, kind: 'user' | 'group'): number {
  const id = row?.[2] ?? nameOrId;
  if (/^\d+$/.test(id) && Number(id) <= MAX_ID) return Number(id);
  throw new PlanError('image', `the image has no ${kind} "${nameOrId}"; name one of its own, or an id up to ${MAX_ID}`);
}
