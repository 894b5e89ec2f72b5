import { s, spanOf, type Located, type Report, type Text } from '../../manifests/index.ts';

/** Checks further what a schema decoded, and keeps it either way so that later checks still run. */
export function checked<T>(schema: s.Schema<T>, check: (value: T, report: Report, field: string) => void): s.Schema<T> {
  return s.convert(schema, (value, report, field) => {
    check(value, report, field);
    return value;
  });
}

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

/** Reports each of these fields that is set after another of them. */
export function atMostOne<T extends Located>(value: T, fields: readonly (keyof T & string)[], report: Report): void {
  const [first, ...others] = fields.filter((field) => value[field] !== undefined);
  for (const other of others) {
    report.error('conflicting-fields', spanOf(value, other), `"${other}" can't be used with "${first}"`, 'keep one');
  }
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

export function checkUnique(items: readonly { readonly name?: Text }[], noun: string, report: Report): void {
  const seen = new Set<string>();
  for (const { name } of items) {
    if (!name) continue;
    if (seen.has(name.value)) report.error('duplicate-name', name.span, `there is already a ${noun} "${name.value}"`);
    seen.add(name.value);
  }
}

/** A list whose items have valid names, no two alike. */
export function namedList<T extends { readonly name?: Text }>(
  item: s.Schema<T>,
  noun: string,
  rule: keyof typeof NAME_RULES,
): s.Schema<readonly T[]> {
  return checked(s.list(item), (items, report) => {
    for (const { name } of items) if (name) checkName(name, rule, report);
    checkUnique(items, noun, report);
  });
}

export const empty = s.object({});
export const textMap = s.dictionary(s.scalarText);
export const podMetadataSchema = s.object({ labels: textMap, annotations: textMap });

export const count: s.Schema<number> = s.like(s.integer, (node, report, field) => {
  const value = s.integer(node, report, field);
  if (value !== undefined && value < 0) report.error('invalid-value', node, `${field} can't be negative`);
  return value;
});
