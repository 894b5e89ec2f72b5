import { isUtf8 } from 'node:buffer';
import { createReadStream, existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { getSystemErrorMap } from 'node:util';
import type { Report } from './diagnostics.ts';
import { MAX_FILE_BYTES } from './limits.ts';
import type { Input } from './resource.ts';
import { Source, spanNamed } from './source.ts';

export const STANDARD_INPUT = '<stdin>';

/** Hidden, but where pipelines are kept by custom. */
export const PIPELINE_FOLDERS: ReadonlySet<string> = new Set(['.tekton', '.argo']);

/** Reads files, the YAML and JSON files under folders, and standard input for `-`. A file named twice is read once. */
export async function readInputs(
  paths: readonly string[],
  report: Report,
  { hiddenPipelines = false } = {},
): Promise<Input[]> {
  const inputs = new Map<string, Input>();
  for (const path of paths) {
    const files = await attempt(path, report, () => filesAt(path, hiddenPipelines));
    if (files?.length === 0) {
      const hidden = [...PIPELINE_FOLDERS].map((name) => join(path, name)).find((folder) => existsSync(folder));
      const hint = hidden && `a hidden folder is read only if it is named: ${hidden}`;
      report.error(
        'empty-file',
        spanNamed(path),
        'the folder holds no .yaml, .yml or .json file',
        hiddenPipelines ? undefined : hint,
      );
    }
    for (const file of files ?? []) {
      const identity = file === '-' ? file : resolve(file);
      const source = inputs.has(identity) ? undefined : await readSource(file, report);
      if (source) inputs.set(identity, { source, discovered: file !== path });
    }
  }
  return [...inputs.values()];
}

export async function readSource(path: string, report: Report): Promise<Source | undefined> {
  const name = path === '-' ? STANDARD_INPUT : path;
  const bytes = await attempt(name, report, () => readBounded(path));
  if (!bytes) return undefined;
  if (bytes.length > MAX_FILE_BYTES) {
    report.error('too-large', spanNamed(name), `the file is larger than the limit of ${MAX_FILE_BYTES / 2 ** 20} MiB`);
    return undefined;
  }
  return decodeSource(name, bytes, report);
}

function filesAt(path: string, hiddenPipelines: boolean): string[] {
  if (path === '-' || !statSync(path).isDirectory()) return [path];
  return readdirSync(path, { withFileTypes: true })
    .filter(({ name }) =>
      name.startsWith('.') ? hiddenPipelines && PIPELINE_FOLDERS.has(name) : name !== 'node_modules',
    )
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .flatMap((entry) => {
      if (entry.isDirectory()) return filesAt(join(path, entry.name), hiddenPipelines);
      return /\.(?:ya?ml|json)$/i.test(entry.name) ? [join(path, entry.name)] : [];
    });
}

/** Stops just past the limit, since a pipe has no size to ask for. */
async function readBounded(path: string): Promise<Buffer> {
  const stats = path === '-' ? undefined : statSync(path);
  if (stats?.isFile() && stats.size <= MAX_FILE_BYTES) return readFileSync(path);
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of (stats ? createReadStream(path) : process.stdin) as AsyncIterable<Buffer>) {
    chunks.push(chunk);
    if ((size += chunk.length) > MAX_FILE_BYTES) break;
  }
  return Buffer.concat(chunks);
}

export function decodeSource(name: string, bytes: Buffer, report: Report): Source | undefined {
  const encoding = { fffe: 'utf-16le', feff: 'utf-16be' }[bytes.toString('hex', 0, 2)] ?? 'utf-8';
  const text = new TextDecoder(encoding).decode(bytes).replace(/\r\n?/g, '\n');
  const source = new Source(name, text === '' || text.endsWith('\n') ? text : `${text}\n`);
  const start = encoding === 'utf-8' && !isUtf8(bytes) ? text.indexOf('\uFFFD') : text.indexOf('\0');
  if (start < 0) return source;
  const span = { source, start, end: start + 1 };
  source.conceal(start, start + 1);
  report.error('encoding', span, 'the file is not UTF-8 text', 'save it as UTF-8, or as UTF-16 with a byte order mark');
  return undefined;
}

async function attempt<T>(name: string, report: Report, read: () => T | Promise<T>): Promise<T | undefined> {
  try {
    return await read();
  } catch (error) {
    const [, cause] = getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0) ?? [];
    if (cause === undefined) throw error;
    report.error('unreadable', spanNamed(name), `can't be read: ${cause}`);
    return undefined;
  }
}
