// Kubernetes' label and field selectors.
import { Refusal } from './refusal.ts';

export interface Requirement {
  readonly key: string;
  /** `notin` is also met by what lacks the key. */
  readonly operator: 'in' | 'notin' | 'exists' | 'absent' | 'above' | 'below';
  readonly values: readonly string[];
}

const KEY = String.raw`[\w./-]+`;
const PRESENCE = new RegExp(String.raw`^(!?)\s*(${KEY})$`);
const COMPARISON = new RegExp(String.raw`^(${KEY})\s*(==?|!=|<|>)(.*)$`, 's');
const MEMBERSHIP = new RegExp(String.raw`^(${KEY})\s+(in|notin)\s*\(([^()]*)\)$`);
const OPERATORS = { '=': 'in', '==': 'in', '!=': 'notin', '>': 'above', '<': 'below' } as const;
const LONGEST_SELECTOR = 4096;

export function parseSelector(text = ''): Requirement[] {
  if (text.length > LONGEST_SELECTOR) throw new Refusal('invalid', `a selector takes ${LONGEST_SELECTOR} characters`);
  const terms = text.split(/,(?![^(]*\))/).map((term) => term.trim());
  return terms.filter((term) => term !== '').map(parseRequirement);
}

function parseRequirement(term: string): Requirement {
  const [, not, present] = PRESENCE.exec(term) ?? [];
  if (present) return { key: present, operator: not ? 'absent' : 'exists', values: [] };
  const [, member, verb, list = ''] = MEMBERSHIP.exec(term) ?? [];
  if (member) {
    return { key: member, operator: verb === 'in' ? 'in' : 'notin', values: list.split(',').map((one) => one.trim()) };
  }
  const [, key, sign, value = ''] = COMPARISON.exec(term) ?? [];
  if (key && !/[=!<>]/.test(value)) {
    return { key, operator: OPERATORS[sign as keyof typeof OPERATORS], values: [value.trim()] };
  }
  const forms = 'key=value, key!=value, key in (a,b), key notin (a,b), key or !key';
  throw new Refusal('invalid', `"${term}" is not a selector; write ${forms}`);
}

export function matches(requirements: readonly Requirement[], values: Readonly<Record<string, unknown>>): boolean {
  return requirements.every((requirement) => {
    const value = Object.hasOwn(values, requirement.key) ? values[requirement.key] : undefined;
    return meets(requirement, typeof value === 'string' ? value : undefined);
  });
}

function meets({ operator, values }: Requirement, value: string | undefined): boolean {
  if (value === undefined) return operator === 'absent' || operator === 'notin';
  if (operator === 'in' || operator === 'notin') return values.includes(value) === (operator === 'in');
  if (operator === 'above') return Number(value) > Number(values[0]);
  if (operator === 'below') return Number(value) < Number(values[0]);
  return operator === 'exists';
}
