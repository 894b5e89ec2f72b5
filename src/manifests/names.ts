// What Kubernetes accepts as a name, and as a label.

const DNS_LABEL = /^[a-z\d](?:[a-z\d-]*[a-z\d])?$/;
const LABEL_WORD = /^[a-z\d](?:[\w.-]{0,61}[a-z\d])?$/i;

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
