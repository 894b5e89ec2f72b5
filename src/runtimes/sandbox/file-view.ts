import { chmodSync, chownSync, mkdirSync, readlinkSync, rmSync, writeFileSync, type Stats } from 'node:fs';
import { join, posix } from 'node:path';
import { PlanError } from '../../pod/index.ts';
import { idRange, isWithin, lstatIfThere, resolveLinks, withAccess } from '../../system/index.ts';
import { isRealRoot } from './machine.ts';

/** A file or folder of this machine, shown in a container. */
export interface Tree {
  readonly source: string;
  readonly target: string;
  /** Where the container's writes go: to the source, to an overlay of its own, or nowhere. */
  readonly writes: 'shared' | 'private' | 'none';
  /** The source is a volume, so mount points may be made in it. */
  readonly isVolume?: boolean;
}

export interface ImageFiles {
  readonly root: string;
  readonly trees: readonly Tree[];
  readonly writableFolders: readonly string[];
}

export interface Layered extends Tree {
  /** The folder that takes the changes, if the tree is under an overlay. */
  upper?: string;
}

interface Found {
  readonly path: string;
  readonly stats: Stats;
}

export interface Entry extends Found {
  /** Found in the source, below a folder that the overlay also has and that the step may have made afresh. */
  readonly mayBeHidden: boolean;
  /** A folder whose content is partly in the source and partly in the overlay. */
  readonly isMerged: boolean;
}

/** A container's file system as the engine sees it from outside, before it is mounted and after it is gone. */
export class FileView {
  /** In mounting order. */
  readonly trees: Layered[] = [];
  /** Folders made here that should belong to subordinate ids, which only the container's init can see to. */
  readonly owners = new Map<string, string>();
  readonly #folder: string;
  readonly #isUsed: boolean;
  /** Laying out asks after the same few paths a hundred times. */
  #seen: Map<string, Found | undefined> | undefined = new Map();

  /** A folder that `isUsed` holds the upper layers of an earlier container with the same trees. */
  constructor(folder: string, root: string, isUsed = false) {
    this.#folder = folder;
    this.#isUsed = isUsed;
    this.#push({ source: root, target: '/', writes: 'private' });
  }

  /** From here on, others change the files. */
  handOver(): void {
    this.#seen = undefined;
  }

  /** Adds a tree and its mount point. */
  mount(tree: Tree, kind: 'folder' | 'file' = 'folder'): void {
    this.#push({ ...tree, target: this.make(tree.target, kind) });
  }

  /** Makes sure that there is a file or folder at `path`, and gives that path without links. */
  make(path: string, kind: 'folder' | 'file'): string {
    const resolved = this.#mustResolve(path);
    const existing = this.entry(resolved);
    if (existing && existing.stats.isDirectory() !== (kind === 'folder')) {
      throw new PlanError('config', `${path} must be a ${kind}, and in this container it is not`);
    }
    if (existing) return resolved;
    if (kind === 'file') this.write(resolved, '');
    else this.writableFolder(resolved);
    return resolved;
  }

  /** Puts a file in place of whatever the image has there, even a link. */
  write(path: string, content: string): void {
    const file = join(this.writableFolder(this.#mustResolve(posix.dirname(path))), posix.basename(path));
    withAccess(() => {
      if (this.#isUsed) rmSync(file, { force: true });
      writeFileSync(file, content, { flag: 'wx' });
      chmodSync(file, 0o644);
    });
    this.#seen?.delete(file);
  }

  /** Makes the folder that takes the writes to `path`, which holds no links, and gives its place on this machine. */
  writableFolder(path: string): string {
    const tree = this.#treeOf(path);
    if (path === tree.target) return tree.isVolume ? tree.source : this.#upperOf(tree);
    const existing = this.entry(path);
    if (existing?.stats.isDirectory() === false) {
      throw new PlanError('config', `${path} must be a folder, and in this container it is not`);
    }
    const folder = join(this.writableFolder(posix.dirname(path)), posix.basename(path));
    if (existing?.path !== folder) this.#makeFolderLike(folder, existing?.stats);
    return folder;
  }

  /** Makes a folder of the image the engine's user's, if there is one at `path`. */
  takeOver(path: string): void {
    const resolved = this.resolve(path);
    if (resolved === undefined || this.#treeOf(resolved).writes !== 'private') return;
    if (this.entry(resolved)?.stats.isDirectory()) this.writableFolder(resolved);
  }

  /** Follows links as the container would. `visit` sees each entry on the way. */
  resolve(path: string, visit?: (entry: Entry) => void): string | undefined {
    return resolveLinks(path, (step) => {
      const entry = this.entry(step);
      if (entry) visit?.(entry);
      return entry?.stats.isSymbolicLink() ? withAccess(() => readlinkSync(entry.path)) : undefined;
    });
  }

  /** What is at a path whose parents hold no links. */
  entry(path: string): Entry | undefined {
    const tree = this.#treeOf(path);
    let upper = this.#find(tree.upper);
    let lower = this.#find(tree.source);
    let belowSharedFolder = false;
    const names = path.slice(tree.target.length).split('/').filter(Boolean);
    for (const [depth, name] of names.entries()) {
      if (upper && !upper.stats.isDirectory()) return undefined;
      belowSharedFolder ||= depth > 0 && upper !== undefined;
      upper = upper && this.#find(`${upper.path}/${name}`);
      lower = lower?.stats.isDirectory() ? this.#find(`${lower.path}/${name}`) : undefined;
    }
    if (!upper) return lower && { ...lower, mayBeHidden: belowSharedFolder, isMerged: false };
    if (upper.stats.isCharacterDevice()) return undefined; // How an overlay marks a deletion.
    return { ...upper, mayBeHidden: false, isMerged: upper.stats.isDirectory() && lower?.stats.isDirectory() === true };
  }

  #push(tree: Layered): void {
    this.trees.push(tree);
    if (tree.writes === 'private') this.#upperOf(tree);
  }

  #upperOf(tree: Layered): string {
    if (tree.upper === undefined) {
      tree.upper = join(this.#folder, `upper${this.trees.indexOf(tree)}`);
      if (!this.#isUsed || !this.#find(tree.upper)) this.#makeFolderLike(tree.upper, this.#find(tree.source)?.stats);
    }
    return tree.upper;
  }

  /** A folder in an overlay's upper layer decides the mode and owner that the container sees. */
  #makeFolderLike(path: string, model: Stats | undefined): void {
    withAccess(() => {
      // The earlier container may have deleted the folder, which leaves a mark in its place.
      if (this.#isUsed) rmSync(path, { force: true });
      mkdirSync(path);
      if (model && isRealRoot() && (model.uid !== 0 || model.gid !== 0)) chownSync(path, model.uid, model.gid);
      chmodSync(path, (model?.mode ?? 0o755) | (isRealRoot() ? 0 : 0o700));
    });
    this.#seen?.delete(path);
    const { uid = 0, gid = 0 } = (model && idRange()?.inside(model)) ?? {};
    if (uid !== 0 || gid !== 0) this.owners.set(path, `${uid}:${gid}`);
  }

  #find(path: string | undefined): Found | undefined {
    if (path === undefined) return undefined;
    if (this.#seen?.has(path)) return this.#seen.get(path);
    const stats = withAccess(() => lstatIfThere(path));
    const found = stats && { path, stats };
    this.#seen?.set(path, found);
    return found;
  }

  #treeOf(path: string): Layered {
    return this.trees.reduce((holder, tree) => (isWithin(tree.target, path) ? tree : holder));
  }

  #mustResolve(path: string): string {
    const resolved = this.resolve(path);
    if (resolved === undefined) throw new PlanError('config', `the links on the way to ${path} form a loop`);
    return resolved;
  }
}
