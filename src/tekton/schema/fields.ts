import { parseDuration } from '../../dialect/index.ts';
import { nodeAt, ORIGIN, s, spanOf, type Located, type Text } from '../../manifests/index.ts';

/** In milliseconds. Zero means no limit. */
export const duration = s.convert(s.scalarText, ({ value, span }, report, field) => {
  const ms = parseDuration(value);
  if (ms !== undefined && ms >= 0) return ms;
  const fault = ms === undefined ? `must be a duration, not "${value}"` : "can't be negative";
  report.error('invalid-value', span, `${field} ${fault}`, 'write it like "90s" or "1h30m"');
  return undefined;
});

/** A faulty name is still given back, so that what refers to it isn't reported too. */
export function nameLike(format: RegExp, rule: string): s.Schema<Text> {
  return s.checked(s.text, (name, report) => {
    if (!format.test(name.value)) report.error('invalid-name', name.span, `"${name.value}" is not a valid name`, rule);
  });
}

export const dnsLabel = nameLike(
  /^[a-z\d](?:[a-z\d-]{0,61}[a-z\d])?$/,
  'use up to 63 lower-case letters, digits and "-", with a letter or digit at each end',
);

/** Go can't tell empty text from a field that was left out. */
export function unlessEmpty<T>(schema: s.Schema<T>): s.Schema<T> {
  return s.shaped({ kind: 'either', schemas: () => [schema, s.oneOf('')] }, (node, report, field) =>
    node.kind === 'string' && node.text === '' ? undefined : schema(node, report, field),
  );
}

export function withExactlyOne<T extends Located>(choices: readonly string[], schema: s.Schema<T>) {
  return s.checked(schema, (object, report, field) => {
    const [first, second] = choices.filter((name) => name in object);
    if (second) report.error('conflict', spanOf(object, second), `"${second}" can't be used with "${first}"`);
    // A choice that was written, but wrongly, has been reported already.
    if (!first && choices.every((name) => (nodeAt(object[ORIGIN], name)?.kind ?? 'null') === 'null')) {
      report.error('missing-field', spanOf(object), `${field} needs one of "${choices.join('", "')}"`);
    }
  });
}

/** Labels and annotations for a TaskRun and its pod. */
export const taskMetadata = s.object({ labels: s.dictionary(s.text), annotations: s.dictionary(s.text) });
