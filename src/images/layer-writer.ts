import * as fs from 'node:fs';
import { posix } from 'node:path';
import type { ReadEntry } from 'tar/read-entry';
import { PlanError } from '../pod/index.ts';
import { lstatIfThere, resolveLinks } from '../system/index.ts';
import type { Owners } from './owners.ts';

const WHITEOUT = '.wh.';
const OPAQUE_WHITEOUT = '.wh..wh..opq';

export interface Destination {
  readonly root: string;
  readonly keepOwners: boolean;
  /** Takes note of the owners that aren't kept. */
  readonly owners: Owners;
}

/** Writes one layer's entries over the layers below. Links in a path are followed inside the root, never out of it. */
export class LayerWriter {
  readonly #root: string;
  readonly #keepOwners: boolean;
  readonly #owners: Owners;
  /** What this layer wrote, parents included. Whiteouts delete only from the layers below, whatever their order. */
  readonly #written = new Set<string>();
  #openFile: number | undefined;

  constructor({ root, keepOwners, owners }: Destination) {
    this.#owners = owners;
    this.#root = root;
    this.#keepOwners = keepOwners;
  }

  add(entry: ReadEntry): void {
    const path = this.#resolve(entry.path);
    const name = posix.basename(path);
    if (name === OPAQUE_WHITEOUT) this.#hideChildren(posix.dirname(path));
    else if (name.startsWith(WHITEOUT)) this.#whiteOut(posix.dirname(path), name.slice(WHITEOUT.length));
    else if (path !== '/') this.#write(path, entry);
    entry.resume();
  }

  close(): void {
    if (this.#openFile !== undefined) fs.closeSync(this.#openFile);
    this.#openFile = undefined;
  }

  /** Resolves all but the last name: an entry replaces a link, and doesn't write through it. */
  #resolve(name: string): string {
    const path = posix.resolve('/', name);
    const parent = resolveLinks(posix.dirname(path), (step) =>
      lstatIfThere(this.#root + step)?.isSymbolicLink() ? fs.readlinkSync(this.#root + step) : undefined,
    );
    if (parent === undefined) throw new PlanError('image', `the links on the way to ${path} form a loop`);
    return posix.join(parent, posix.basename(path));
  }

  #whiteOut(folder: string, name: string): void {
    if (['', '.', '..'].includes(name)) throw new PlanError('image', `a whiteout in ${folder} names no file`);
    this.#hide(posix.join(folder, name));
  }

  #hide(path: string): void {
    if (this.#written.has(path)) this.#hideChildren(path);
    else if (lstatIfThere(this.#root + path)) this.#remove(path);
  }

  #hideChildren(path: string): void {
    if (!lstatIfThere(this.#root + path)?.isDirectory()) return;
    for (const name of fs.readdirSync(this.#root + path)) this.#hide(posix.join(path, name));
  }

  #remove(path: string): void {
    if (fs.lstatSync(this.#root + path).isDirectory()) fs.rmSync(this.#root + path, { recursive: true });
    else fs.unlinkSync(this.#root + path);
  }

  #makeParents(path: string): void {
    const parent = posix.dirname(path);
    if (parent === path) return;
    if (!lstatIfThere(this.#root + parent)?.isDirectory()) {
      this.#makeParents(parent);
      fs.mkdirSync(this.#root + parent);
      fs.chmodSync(this.#root + parent, 0o755);
      this.#setOwner(this.#root + parent, {});
    }
    for (let step = path; step !== '/'; step = posix.dirname(step)) this.#written.add(step);
  }

  #write(path: string, entry: ReadEntry): void {
    const file = this.#root + path;
    this.#makeParents(path);
    const existing = lstatIfThere(file);
    const merges = existing?.isDirectory() && entry.type === 'Directory';
    if (existing && !merges) this.#remove(path);

    switch (entry.type) {
      case 'Directory':
        if (!merges) fs.mkdirSync(file);
        return this.#setAttributes(file, entry, 0o700);
      case 'SymbolicLink':
        fs.symlinkSync(entry.linkpath ?? '', file);
        return this.#setOwner(file, entry);
      case 'Link':
        return this.#hardLink(path, this.#resolve(entry.linkpath ?? ''));
      case 'File':
      case 'OldFile':
      case 'ContiguousFile':
        return this.#writeFile(file, entry);
      default: // Devices and FIFOs. A container gets its own /dev.
    }
  }

  #hardLink(path: string, original: string): void {
    if (lstatIfThere(this.#root + original)?.isDirectory() !== false) {
      throw new PlanError('image', `${path} is a hard link to ${original}, which is not a file of the image`);
    }
    fs.linkSync(this.#root + original, this.#root + path);
  }

  #writeFile(file: string, entry: ReadEntry): void {
    const fd = (this.#openFile = fs.openSync(file, 'wx', 0o600));
    entry.on('end', () => {
      this.close();
      this.#setAttributes(file, entry, 0o400);
    });
    entry.on('data', (chunk: Buffer) => fs.writeFileSync(fd, chunk));
  }

  /** An ordinary user keeps `ownerNeeds`, without which later layers and the engine would be locked out. */
  #setAttributes(file: string, entry: ReadEntry, ownerNeeds: number): void {
    this.#setOwner(file, entry); // First, since it clears the set-uid bit.
    fs.chmodSync(file, (entry.mode ?? 0o755) | (this.#keepOwners ? 0 : ownerNeeds));
    if (entry.mtime) fs.utimesSync(file, entry.mtime, entry.mtime);
  }

  #setOwner(file: string, { uid = 0, gid = 0 }: Pick<ReadEntry, 'uid' | 'gid'>): void {
    if (this.#keepOwners) return fs.lchownSync(file, uid, gid);
    // Root's files count too once there are others, since an inode may be used again.
    if (uid !== 0 || gid !== 0 || this.#owners.size > 0) {
      this.#owners.set(fs.lstatSync(file, { bigint: true }).ino, { uid, gid });
    }
  }
}
