import { isScalar, resourcesOfKind, type Node, type Resource, type Source } from '../../manifests/index.ts';

export function isSecret({ group, kind }: Resource): boolean {
  return group === '' && kind.value === 'Secret';
}

const SENSITIVE_FIELDS = new Set(['data', 'stringdata', 'annotations']);

/**
 * A file's text with its Secrets' values and comments emptied, and every line where it was. The structure stays,
 * since other resources may use anchors that are defined there.
 */
export function withoutSecrets(source: Source): string {
  // The library may have dropped a Secret that `--secret` replaced, so the file itself is asked.
  const secrets = source.text.includes('Secret') ? resourcesOfKind(source, 'Secret').filter(isSecret) : [];
  const cuts = secrets.flatMap(({ node }) => [
    ...sensitiveScalars(node, false).map(({ start, end }) => ({ start, end, standIn: '""' })),
    ...Array.from(source.text.slice(node.start, node.end).matchAll(/(?<=\s)#.*/g), ({ 0: comment, index }) => ({
      start: node.start + index,
      end: node.start + index + comment.length,
      standIn: '',
    })),
  ]);
  let text = '';
  let copied = 0;
  for (const { start, end, standIn } of cuts.sort((a, b) => a.start - b.start)) {
    if (start < copied) continue;
    text += source.text.slice(copied, start) + standIn + source.text.slice(start, end).replace(/\S.*/g, '');
    copied = end;
  }
  return text + source.text.slice(copied);
}

function sensitiveScalars(node: Node, isSensitive: boolean): Node[] {
  if (isScalar(node)) return isSensitive && node.kind !== 'null' ? [node] : [];
  if (node.kind === 'sequence') return node.items.flatMap((item) => sensitiveScalars(item, isSensitive));
  return [...node.entries].flatMap(([name, { value }]) =>
    sensitiveScalars(value, isSensitive || SENSITIVE_FIELDS.has(name.toLowerCase())),
  );
}
