import { statSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { RemoteRequest } from '../dialect/index.ts';
import { readSource, Report } from '../manifests/index.ts';
import { pinOf, type Pin } from './definition.ts';
import { ResolverFault } from './fault.ts';
import { pathInRepo } from './git/index.ts';
import { Params } from './params.ts';
import { originOfContent } from './web.ts';

/** The first `PATTERN=PATH` that fits. An address may hold a `=`, so the last one divides. */
export function standInFor(address: string, standIns: readonly string[] = []): string | undefined {
  return standIns.find((rule) => matches(rule.slice(0, rule.lastIndexOf('=')), address));
}

function matches(pattern: string, text: string): boolean {
  const [first = '', ...middle] = pattern.split('*');
  const last = middle.pop();
  if (last === undefined) return text === first;
  let at = first.length;
  for (const part of middle) {
    const found = text.indexOf(part, at);
    if (found < 0) return false;
    at = found + part.length;
  }
  return text.startsWith(first) && text.endsWith(last) && at <= text.length - last.length;
}

/** A folder stands in for a whole git repository. Undefined while it can't be known which of its files is meant. */
export function fileOf(standIn: string, { resolver, params, unknown }: RemoteRequest): string | undefined {
  const path = relative('.', resolve(standIn.slice(standIn.lastIndexOf('=') + 1))) || '.';
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return path;
  if (resolver !== 'git') {
    throw new ResolverFault(`the stand-in ${path} is a folder, which can stand in only for a git repository`);
  }
  return unknown.includes('pathInRepo') ? undefined : join(path, pathInRepo(new Params(resolver, params)));
}

export async function readStandIn(file: string): Promise<Pin> {
  const report = new Report();
  const source = await readSource(file, report);
  if (source) return pinOf(source, originOfContent(pathToFileURL(file).href, source.text));
  throw new ResolverFault(`the stand-in ${file}: ${report.diagnostics[0]?.message ?? "can't be read"}`);
}
