import { namedList } from '../../dialect/index.ts';
import { s, type Report, type Text } from '../../manifests/index.ts';

/** A field of an older release that still works. */
export function renamed<T>(schema: s.Schema<T>, successor: string): s.Schema<T> {
  return s.like(schema, (node, report, field) => {
    report.warning('removed-field', node, `Argo has removed ${field}; it still works here`, `write ${successor}`);
    return schema(node, report, field);
  });
}

export function ignored(why: string): s.Schema<true> {
  return (node, report, field) => {
    report.warning('ignored-field', node, `${field} is ignored: ${why}`);
    return true;
  };
}

const NAME_RULES = {
  node: {
    pattern: /^[a-zA-Z\d][-a-zA-Z\d]{0,127}$/,
    hint: 'use up to 128 letters, digits and "-", and start with a letter or digit',
  },
  value: { pattern: /^[-\w]+$/, hint: 'use letters, digits, "_" and "-"' },
};

export function checkName(name: Text, rule: keyof typeof NAME_RULES, report: Report): void {
  const { pattern, hint } = NAME_RULES[rule];
  if (!pattern.test(name.value.replace(/\{\{[^{}]*\}\}/g, 'x'))) {
    report.error('invalid-name', name.span, `"${name.value}" is not a valid name`, hint);
  }
}

/** A list whose items have valid names, no two alike. */
export function wellNamed<T extends { readonly name?: Text }>(
  noun: string,
  item: s.Schema<T>,
  rule: keyof typeof NAME_RULES,
): s.Schema<readonly T[]> {
  return s.checked(namedList(noun, item), (items, report) => {
    for (const { name } of items) if (name) checkName(name, rule, report);
  });
}

export const empty = s.object({});
export const textMap = s.dictionary(s.scalarText);
export const podMetadataSchema = s.object({ labels: textMap, annotations: textMap });
