// Resources' names, and what Kubernetes accepts as a name or a label.
import type { Resource } from './resource.ts';

const DNS_LABEL = /^[a-z\d](?:[a-z\d-]*[a-z\d])?$/;
const LABEL_WORD = /^[a-z\d](?:[\w.-]{0,61}[a-z\d])?$/i;

/** The name, or the start of a generated one. */
export function baseNameOf({ name, generateName }: Resource): string {
  return name?.value ?? generateName?.value.replace(/-$/, '') ?? '';
}

export function isNamespaceName(text: string): boolean {
  return text.length <= 63 && DNS_LABEL.test(text);
}

export function isObjectName(text: string): boolean {
  return text.length <= 253 && text.split('.').every((part) => DNS_LABEL.test(part));
}

export function isLabelKey(text: string): boolean {
  const slash = text.indexOf('/');
  return LABEL_WORD.test(text.slice(slash + 1)) && (slash < 0 || isObjectName(text.slice(0, slash)));
}

export function isLabelValue(text: string): boolean {
  return text === '' || LABEL_WORD.test(text);
}

/** The way out for a name that `isObjectName` refuses. */
export const OBJECT_NAME_RULE = 'use lower-case letters, digits, dashes and dots';
