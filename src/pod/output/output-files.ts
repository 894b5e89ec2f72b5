// The files that get a copy of a container's output.
import {
  closeSync,
  constants,
  existsSync,
  fstatSync,
  lstatSync,
  openSync,
  readFileSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { dirname, posix } from 'node:path';
import { makeFolders, resolveInside, withAccess } from '../../system/index.ts';
import type { LogLines } from '../contract.ts';
import { PlanError } from '../errors.ts';
import { mountAt } from '../mounts.ts';
import type { ContainerSpec, Stream } from '../runtime.ts';

const APPEND =
  constants.O_WRONLY | constants.O_CREAT | constants.O_APPEND | constants.O_NOFOLLOW | constants.O_NONBLOCK;

export interface Tap {
  readonly stream: Stream;
  /** It holds a line back until it is whole, so a kill loses that part. */
  readonly holdsLines?: boolean;
  write(chunk: Buffer): void;
  end(): void;
}

export function volumeFile(written: string, spec: ContainerSpec): string {
  const path = posix.resolve(spec.workingDir ?? '/', written);
  const mount = mountAt(spec.mounts, path);
  if (!mount || mount.readOnly) throw new PlanError('output', `${path} is not inside a writable volume`);
  const file = withAccess(() => resolveInside(mount.source, path.slice(mount.target.length)));
  withAccess(() => makeFolders(dirname(file)));
  return file;
}

/** Copies are appended to, so a step that starts over after a kill would otherwise leave its output there twice. */
export function rewind(paths: readonly string[], notePath: string): void {
  const lengths = paths.map((path) => withAccess(() => lstatSync(path, { throwIfNoEntry: false })?.size ?? 0));
  if (!existsSync(notePath)) return writeFileSync(notePath, lengths.join());
  const before = readFileSync(notePath, 'utf8').split(',').map(Number);
  paths.forEach((path, index) => {
    if ((lengths[index] ?? 0) > (before[index] ?? Infinity)) withAccess(() => truncateSync(path, before[index]));
  });
}

export function fileTap(stream: Stream, path: string): Tap {
  const file = withAccess(() => openSync(path, APPEND, 0o644));
  if (!fstatSync(file).isFile()) {
    closeSync(file);
    throw new PlanError('output', `the ${stream} path is not a plain file`);
  }
  return { stream, write: (chunk) => writeFileSync(file, chunk), end: () => closeSync(file) };
}

/** Passes on what the run's own log gets. */
export function byLine(tap: Tap, lines: LogLines | undefined): Tap {
  if (!lines) return tap;
  const pass = (bytes: Buffer | undefined): void => bytes && tap.write(bytes);
  return {
    stream: tap.stream,
    holdsLines: true,
    write: (chunk) => pass(lines.push(chunk)),
    end() {
      try {
        pass(lines.end());
      } finally {
        tap.end();
      }
    },
  };
}
