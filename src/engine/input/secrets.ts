import { isSecret } from '../../dialect/index.ts';
import { readResources, readSource, Source, spanNamed, type Report, type Resource } from '../../manifests/index.ts';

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
    const stringData = Object.fromEntries(readEnvFile(file, report));
    const text = `${JSON.stringify({ apiVersion: 'v1', kind: 'Secret', metadata: { name }, stringData })}\n`;
    all.push(...readResources({ source: new Source(`--secret ${name}`, text), discovered: false }, report));
  }
  return all;
}

const ASSIGNMENT = /^\s*(?:export\s+)?([\w.-]+)=(.*)$/s;

/** A value is all that follows the `=`, as for kubectl, less one pair of quotes around the whole of it. */
function readEnvFile(source: Source, report: Report): Map<string, string> {
  source.conceal(0, source.text.length);
  const values = new Map<string, string>();
  for (const { 0: line, index: start } of source.text.matchAll(/[^\n]+/g)) {
    const [, key, value = ''] = ASSIGNMENT.exec(line) ?? [];
    if (key !== undefined)
      values.set(key, /^(?:"[^"]*"|'[^']*')\s*$/.test(value) ? value.trimEnd().slice(1, -1) : value);
    else if (!/^\s*(?:#|$)/.test(line)) {
      const hint = 'a value of several lines needs a Secret in YAML';
      report.error('invalid-value', { source, start, end: start + 1 }, 'this line is not KEY=value', hint);
    }
  }
  if (values.size === 0) report.error('empty-file', spanNamed(source.name), 'the file holds no KEY=value line');
  return values;
}
