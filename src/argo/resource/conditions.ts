// `successCondition` and `failureCondition`: Kubernetes' label selectors, whose keys are paths into the object.
import { isList, type Json } from '../../manifests/index.ts';
import { ResourceFault } from './fault.ts';
import { memberOf, textOf } from './values.ts';

export interface Condition {
  readonly written: string;
  holds(object: Json): boolean;
}

const WORD = String.raw`[^\s=!<>(),]`;
const REQUIREMENT = new RegExp(
  String.raw`^(?:(!?)\s*(${WORD}+)|(${WORD}+)(?:\s*(==?|!=|<|>)\s*(${WORD}*)|\s+(in|notin)\s*\(([^()]*)\)))$`,
);
const INTEGER = /^[-+]?\d+$/;

export function parseConditions(text: string): Condition[] {
  return (text.match(/(?:\([^()]*\)|[^,])+/g) ?? []).map((part) => {
    const written = part.trim();
    const [, not, bare, path = bare, operator, value = '', membership, members] = REQUIREMENT.exec(written) ?? [];
    if (path === undefined) {
      throw new ResourceFault(
        `"${written}" is not a condition such as "status.phase == Done", "status.failed > 0" or "status.phase in (A, B)"; join several with commas`,
      );
    }
    if (/["']/.test(value + (members ?? ''))) throw new ResourceFault(`write the value in "${written}" without quotes`);
    const isOrder = operator === '<' || operator === '>';
    if (isOrder && !INTEGER.test(value)) throw new ResourceFault(`"${operator}" needs a whole number, not "${value}"`);
    const values = members?.split(',').map((member) => member.trim()) ?? [value];
    const holds = (object: Json): boolean => {
      const found = path.split('.').reduce(descend, object);
      if (bare) return (found === undefined) === (not === '!');
      const text = found === undefined ? undefined : textOf(found ?? '');
      if (!isOrder)
        return (text !== undefined && values.includes(text)) !== (operator === '!=' || membership === 'notin');
      if (text === undefined || !INTEGER.test(text)) return false;
      return operator === '>' ? Number(text) > Number(value) : Number(text) < Number(value);
    };
    return { written, holds };
  });
}

function descend(value: Json | undefined, key: string): Json | undefined {
  return isList(value) && /^\d+$/.test(key) ? value[Number(key)] : memberOf(value, key);
}
