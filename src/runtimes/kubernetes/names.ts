import { hash } from 'node:crypto';

export const RUN_LABEL = 'windlass.dev/run';
export const NODE_LABEL = 'windlass.dev/node';
export const GENERATION_LABEL = 'windlass.dev/generation';
export const CLAIM_LABEL = 'windlass.dev/claim';

const LONGEST = 63;

/** `name`, made unique to `salt`, and fit to be the name of anything. */
export function suffixed(name: string, salt: string): string {
  const stem = name
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, '-')
    .slice(0, LONGEST - 9)
    .replace(/^-|-$/g, '');
  return `${stem || 'x'}-${hash('sha256', `${name}/${salt}`).slice(0, 8)}`;
}

/** A name for a container or volume, or a label's value: `name` itself wherever Kubernetes allows it. */
export function dnsLabel(name: string): string {
  return name.length <= LONGEST && /^[a-z0-9]([-a-z0-9]*[a-z0-9])?$/.test(name) ? name : suffixed(name, '');
}

/** Likewise for a pod or claim, whose name may be longer and have dots. */
export function objectName(name: string): string {
  const isValid = name.length <= 253 && name.split('.').every((part) => /^[a-z0-9]([-a-z0-9]*[a-z0-9])?$/.test(part));
  return isValid ? name : suffixed(name, '');
}

/** The value of `NODE_LABEL` for an attempt's id. */
export function nodeLabel(id: string): string {
  return /^[a-zA-Z0-9]([\w.-]{0,61}[a-zA-Z0-9])?$/.test(id) ? id : dnsLabel(id);
}
