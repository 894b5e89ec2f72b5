import type { OutputFormat } from '../options.ts';

/** Documents printed one after another can be read back as one stream. */
export async function printData(data: unknown, format: OutputFormat): Promise<void> {
  if (format === 'json') {
    process.stdout.write(`${JSON.stringify(data, null, 2)}\n`);
    return;
  }
  const { dump } = await import('js-yaml');
  process.stdout.write(`---\n${dump(data, { lineWidth: -1, noRefs: true, skipInvalid: true })}`);
}
