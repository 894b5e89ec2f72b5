import { parseEnv } from 'node:util';
import { readResources, readSource, Source, spanNamed, Report, type Resource } from '../manifests/index.ts';

export function isSecret({ group, kind }: Resource): boolean {
  return group === '' && kind.value === 'Secret';
}

/** Adds a Secret for each file of `KEY=value` lines, in place of any that has its name. */
export async function withEnvFileSecrets(
  resources: readonly Resource[],
  envFiles: ReadonlyMap<string, string>,
  report: Report,
): Promise<Resource[]> {
  const all = resources.filter((resource) => !(isSecret(resource) && envFiles.has(resource.name?.value ?? '')));
  for (const [name, path] of envFiles) {
    const file = await readSource(path, report);
    if (!file) continue;
    const stringData = parseEnv(file.text);
    if (Object.keys(stringData).length === 0)
      report.error('empty-file', spanNamed(path), 'the file holds no KEY=value line');
    const text = `${JSON.stringify({ apiVersion: 'v1', kind: 'Secret', metadata: { name }, stringData })}\n`;
    all.push(...readResources({ source: new Source(`--secret ${name}`, text), discovered: false }, report));
  }
  return all;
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
