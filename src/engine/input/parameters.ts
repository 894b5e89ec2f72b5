import { isScalar, parseDocuments, readSource, Text, toJson, type Report } from '../../manifests/index.ts';

/** A mapping of names to values, in which lists and mappings stand for their JSON. */
export async function readParameterFile(path: string, report: Report): Promise<Map<string, Text>> {
  const source = await readSource(path, report);
  const parameters = new Map<string, Text>();
  for (const document of source ? parseDocuments(source, report) : []) {
    if (document.kind !== 'mapping') {
      report.error('wrong-type', document, 'a parameter file must be a mapping of names to values');
      continue;
    }
    for (const [name, { value }] of document.entries) {
      const text = isScalar(value) ? value.text : JSON.stringify(toJson(value));
      parameters.set(name, new Text(value.kind === 'null' ? '' : text, value, value.kind === 'string'));
    }
  }
  return parameters;
}
