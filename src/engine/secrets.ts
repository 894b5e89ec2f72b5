import { parseEnv } from 'node:util';
import { isSecret } from '../dialect/index.ts';
import { readResources, readSource, Source, spanNamed, type Report, type Resource } from '../manifests/index.ts';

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
