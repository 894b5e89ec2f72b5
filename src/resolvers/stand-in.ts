import { statSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { RemoteRequest } from '../dialect/index.ts';
import { readSource, Report } from '../manifests/index.ts';
import { matchesWildcard } from '../text/index.ts';
import { pinOf, type Pin } from './definition.ts';
import { ResolverFault } from './fault.ts';
import { pathInRepo } from './git/index.ts';
import { Params } from './params.ts';
import { originOfContent } from './web.ts';

/** The first `PATTERN=PATH` that fits. An address may hold a `=`, so the last one divides. */
export function standInFor(address: string, standIns: readonly string[] = []): string | undefined {
  return standIns.find((rule) => matchesWildcard(rule.slice(0, rule.lastIndexOf('=')), address));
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
