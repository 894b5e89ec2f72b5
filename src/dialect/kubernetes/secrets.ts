import { readResources, Report, type Resource, type Source } from '../../manifests/index.ts';

export function isSecret({ group, kind }: Resource): boolean {
  return group === '' && kind.value === 'Secret';
}

/** A file's text with its Secrets cut out, and every other line where it was. */
export function withoutSecrets(source: Source): string {
  // The library may have dropped a Secret that `--secret` replaced, so the file itself is asked.
  const mayHoldOne = source.text.includes('Secret');
  const secrets = mayHoldOne ? readResources({ source, discovered: true }, new Report()).filter(isSecret) : [];
  let text = '';
  let copied = 0;
  for (const { node } of secrets.toSorted((a, b) => a.node.start - b.node.start)) {
    if (node.start < copied) continue;
    const before = source.text.slice(copied, node.start);
    // Only an item between brackets can't be left empty.
    const standIn = /[[,]$/.test(before.trimEnd()) ? 'null' : '';
    text += before + standIn + source.text.slice(node.start, node.end).replace(/\S.*/g, '');
    copied = node.end;
  }
  return text + source.text.slice(copied);
}
