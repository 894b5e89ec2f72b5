import { printableJson, printableLines } from '../../text/index.ts';
import type { OutputFormat } from '../options.ts';

/** Documents printed one after another can be read back as one stream. */
export async function printData(data: unknown, format: OutputFormat): Promise<void> {
  process.stdout.write(format === 'json' ? asJson(data) : `---\n${await asYaml(data)}`);
}

function asJson(data: unknown): string {
  return `${printableJson(JSON.stringify(data, null, 2))}\n`;
}

async function asYaml(data: unknown): Promise<string> {
  const { dump } = await import('js-yaml');
  const yaml = dump(data, { lineWidth: -1, noRefs: true, skipInvalid: true });
  // js-yaml doesn't escape the characters that reorder text, and JSON is YAML too.
  return printableLines(yaml) === yaml ? yaml : asJson(data);
}
