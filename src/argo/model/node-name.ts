import type { RunIdentity } from '../../dialect/index.ts';

/** Upstream's full name of a node, with its hash kept so that a deep name is never hashed from its start. */
export interface NodeName {
  readonly text: string;
  /** 32-bit FNV-1a. */
  readonly hash: number;
}

const MAX_POD_PREFIX_LENGTH = 242;

export function extend({ text, hash }: NodeName, suffix: string): NodeName {
  for (const byte of Buffer.from(suffix)) hash = Math.imul(hash ^ byte, 0x01000193);
  return { text: text + suffix, hash: hash >>> 0 };
}

/** What the names of nodes outside any template extend. */
export const NO_NAME: NodeName = { text: '', hash: 0x811c9dc5 };

export function idOf(name: NodeName, run: Pick<RunIdentity, 'name'>): string {
  return name.text === run.name ? run.name : `${run.name}-${name.hash}`;
}

export function podNameOf(name: NodeName, template: string | undefined, run: Pick<RunIdentity, 'name'>): string {
  if (name.text === run.name) return run.name;
  return `${(template ? `${run.name}-${template}` : run.name).slice(0, MAX_POD_PREFIX_LENGTH)}-${name.hash}`;
}
