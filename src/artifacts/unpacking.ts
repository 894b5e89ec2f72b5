import {
  chmodSync,
  closeSync,
  fchmodSync,
  futimesSync,
  linkSync,
  lstatSync,
  mkdirSync,
  openSync,
  statSync,
  symlinkSync,
  unlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { resolveInside } from '../system/index.ts';

interface OpenFile {
  write(chunk: Buffer): void;
  close(): void;
}

/** Writes the entries of an archive or a bucket into a folder, which no name and no link may leave. */
export class Unpacking {
  readonly #root: string;
  readonly #links: string[] = [];

  constructor(root: string) {
    this.#root = root;
    makeReadableFolders(root);
  }

  folder(name: string): void {
    makeReadableFolders(resolveInside(this.#root, name));
  }

  file(name: string, mode: number, modified: Date | undefined): OpenFile {
    const file = openSync(this.placeFor(name), 'wx', 0o600);
    return {
      write: (chunk) => writeFileSync(file, chunk),
      close() {
        try {
          fchmodSync(file, mode & 0o777);
          if (modified) futimesSync(file, modified, modified);
        } finally {
          closeSync(file);
        }
      },
    };
  }

  link(name: string, target: string): void {
    if (target.startsWith('/')) throw new Error(`"${name}" leads out of its folder, by a link to ${target}`);
    symlinkSync(target, this.placeFor(name));
    this.#links.push(name);
  }

  hardLink(name: string, original: string): void {
    linkSync(resolveInside(this.#root, original), this.placeFor(name));
  }

  /** Where a link leads is known only when all the links are there. */
  finish(): void {
    for (const name of this.#links) resolveInside(this.#root, name);
  }

  /** The path for an entry, with its folder made and any earlier entry of that name gone. */
  placeFor(name: string): string {
    const last = posix.basename(name);
    if (['', '.', '..'].includes(last)) throw new Error(`"${name}" is not a file's name`);
    if (name.split('/').includes('..')) throw new Error(`"${name}" leads out of its folder`);
    const path = join(resolveInside(this.#root, posix.dirname(name)), last);
    makeReadableFolders(dirname(path));
    if (lstatSync(path, { throwIfNoEntry: false })) unlinkSync(path);
    return path;
  }
}

function makeReadableFolders(path: string): void {
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) return;
  makeReadableFolders(dirname(path));
  mkdirSync(path);
  chmodSync(path, 0o755);
}
