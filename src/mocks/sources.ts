// The mocks of a real run come from files and from `--mock` itself, and are kept as text for a resume.
import type { MockRequest } from '../dialect/index.ts';
import { nodeAt, parseDocuments, readSource, s, Source, spanNamed, type Report } from '../manifests/index.ts';
import { unwrapped } from '../text/index.ts';
import { mocksSchema, type Mock } from './schema.ts';

type MockSource = MockRequest['sources'][number];

const FLAG = '--mock';
const isFile = (argument: string) => /\.(?:ya?ml|json)$/i.test(argument) && !argument.includes('=');

/** Each argument is a file, `NAME`, `NAME=ANSWER` or `NAME:OUTPUT=VALUE`. */
export async function mockSourcesFrom(
  given: readonly string[],
  projectFile: string | undefined,
  report: Report,
): Promise<MockSource[]> {
  const sources: MockSource[] = [];
  const inline = given.filter((argument) => !isFile(argument));
  if (inline.length > 0) sources.push({ name: FLAG, text: inlineText(inline, report) });
  for (const path of [...given.filter(isFile), ...(projectFile === undefined ? [] : [projectFile])]) {
    const source = await readSource(path, report);
    if (source) sources.push({ name: source.name, text: source.text, isDefault: path === projectFile || undefined });
  }
  return sources;
}

function inlineText(given: readonly string[], report: Report): string {
  const answers = new Map<string, string | Map<string, string>>();
  for (const argument of given) {
    const [, name = '', output, value] = /^([^:=]*)(?::([^=]*))?(?:=(.*))?$/s.exec(argument) ?? [];
    const before = answers.get(name);
    const complain = (message: string, hint: string) =>
      report.error('invalid-value', spanNamed(`${FLAG} ${name}`), message, hint);
    if (output !== undefined && value === undefined) complain(`"${output}" needs a value`, `write ${argument}=VALUE`);
    else if (before !== undefined && (output === undefined || typeof before === 'string'))
      complain(
        `"${name}" is mocked twice`,
        `say it all at once, as in '${name}={exitCode: 1, outputs: {NAME: VALUE}}'`,
      );
    else if (output === undefined) answers.set(name, unwrapped(value ?? 'succeed'));
    else answers.set(name, new Map(typeof before === 'object' ? before : []).set(output, value ?? ''));
  }
  const lines = [...answers].map(([name, answer]) => {
    const value = typeof answer === 'string' ? answer : JSON.stringify({ outputs: Object.fromEntries(answer) });
    return `  ${JSON.stringify(name)}: ${value}\n`;
  });
  return `mocks: ${lines.length > 0 ? '' : '{}'}\n${lines.join('')}`;
}

const fileSchema = s.object({ mocks: mocksSchema }, ['mocks']);

export function readMocks(sources: readonly MockSource[], report: Report): Mock[] {
  return sources.flatMap(({ name, text, isDefault }) => {
    const source = new Source(name, text);
    const errorsBefore = report.errorCount;
    const documents = parseDocuments(source, report);
    if (documents.length === 0 && report.errorCount === errorsBefore)
      report.error('empty-file', spanNamed(name), 'the file holds no mocks');
    return documents.flatMap((document) => {
      if (!isDefault) return fileSchema(document, report, 'a file of mocks')?.mocks ?? [];
      const node = nodeAt(document, 'mocks');
      const mocks = node && node.kind !== 'null' ? mocksSchema(node, report, '"mocks"') : undefined;
      return (mocks ?? []).map((mock) => ({ ...mock, isDefault }));
    });
  });
}
