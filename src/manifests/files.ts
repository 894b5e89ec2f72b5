import { createReadStream, existsSync, readFileSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { getSystemErrorMap } from 'node:util';
import type { Report } from './diagnostics.ts';
import { decodeSource } from './encoding.ts';
import { filesUnder, PIPELINE_FOLDERS } from './folders.ts';
import { MAX_FILE_BYTES, MAX_INPUT_BYTES } from './limits.ts';
import { RESOURCE_HEADING, type Input } from './resource.ts';
import { spanNamed, type Source } from './source.ts';

export const STANDARD_INPUT = '<stdin>';

/**
 * Reads files, standard input for `-`, and those files under folders that may hold resources. A file named twice is
 * read once.
 */
export async function readInputs(
  paths: readonly string[],
  report: Report,
  { hiddenPipelines = false } = {},
): Promise<Input[]> {
  const inputs = new Map<string, Input>();
  let size = 0;
  for (const path of paths) {
    for (const file of (await attempt(path, report, () => filesAt(path, hiddenPipelines, report))) ?? []) {
      const identity = file === '-' ? file : resolve(file);
      const discovered = file !== path;
      const source = inputs.has(identity) ? undefined : await readSource(file, report);
      if (!source || (discovered && !RESOURCE_HEADING.test(source.text))) continue;
      if ((size += source.text.length) > MAX_INPUT_BYTES) {
        const message = `with this file, the input is larger than the limit of ${MAX_INPUT_BYTES / 2 ** 20} MiB`;
        report.error('too-large', spanNamed(source.name), message, 'name fewer files or folders at a time');
        return [];
      }
      inputs.set(identity, { source, discovered });
    }
  }
  return [...inputs.values()];
}

function filesAt(path: string, hiddenPipelines: boolean, report: Report): string[] {
  if (path === '-' || !statSync(path).isDirectory()) return [path];
  const files = filesUnder(path, { hiddenPipelines });
  if (files.length > 0) return files;
  const hidden = [...PIPELINE_FOLDERS].map((name) => join(path, name)).find((folder) => existsSync(folder));
  const hint = hidden && !hiddenPipelines ? `a hidden folder is read only if it is named: ${hidden}` : undefined;
  report.error('empty-file', spanNamed(path), 'the folder holds no .yaml, .yml or .json file', hint);
  return [];
}

export async function readSource(path: string, report: Report): Promise<Source | undefined> {
  const name = path === '-' ? STANDARD_INPUT : path;
  const bytes = await attempt(name, report, () => readBounded(path));
  if (bytes !== 'too large') return bytes && decodeSource(name, bytes, report);
  report.error('too-large', spanNamed(name), `the file is larger than the limit of ${MAX_FILE_BYTES / 2 ** 20} MiB`);
  return undefined;
}

async function readBounded(path: string): Promise<Buffer | 'too large'> {
  const stats = path === '-' ? undefined : statSync(path);
  if (stats?.isFile()) return stats.size > MAX_FILE_BYTES ? 'too large' : readFileSync(path);
  // A pipe has no size to ask for, and may have no end.
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of (stats ? createReadStream(path) : process.stdin) as AsyncIterable<Buffer>) {
    if ((size += chunk.length) > MAX_FILE_BYTES) return 'too large';
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

async function attempt<T>(name: string, report: Report, read: () => T | Promise<T>): Promise<T | undefined> {
  try {
    return await read();
  } catch (error) {
    const { errno = 0, path = name } = error as NodeJS.ErrnoException;
    const [, cause] = getSystemErrorMap().get(errno) ?? [];
    if (cause === undefined) throw error;
    report.error('unreadable', spanNamed(path), `can't be read: ${cause}`);
    return undefined;
  }
}
