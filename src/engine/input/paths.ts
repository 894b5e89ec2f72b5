import { existsSync, statSync } from 'node:fs';
import { spanNamed, type Report } from '../../manifests/index.ts';

export function requireFolder(path: string, origin: string, report: Report): void {
  if (existsSync(path) && statSync(path).isDirectory()) return;
  report.error('unreadable', spanNamed(origin), `"${path}" is not a folder`);
}

/** A pipe or standard input can't be read a second time. */
export function isPlainFile(path: string): boolean {
  return !path.startsWith('/dev/') && statSync(path, { throwIfNoEntry: false })?.isFile() === true;
}
