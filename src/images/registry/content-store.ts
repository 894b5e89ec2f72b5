import { randomUUID } from 'node:crypto';
import * as fs from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { unlessMissing } from '../../system/index.ts';
import { asFields, asFilled, asItems, tryParseJson } from '../../text/index.ts';
import { DIGEST, digestOf, keyOf } from '../digest.ts';

/** What a reference meant when it was last pulled. */
export interface NameRecord {
  readonly reference: string;
  readonly digest: string;
  /** Everything that it needs from the store. */
  readonly blobs: readonly string[];
}

export interface UsedRecord extends NameRecord {
  readonly lastUsedAt: number;
}

const DOWNLOAD = 'download-';

/**
 * What was fetched from registries: content by digest, and the digest behind each name. Every file appears whole, by
 * a rename, so readers need no lock and a killed writer leaves only a draft. It is private to its user.
 */
export class ContentStore {
  readonly folder: string;

  constructor(cacheFolder: string) {
    this.folder = resolve(cacheFolder, `registry-${process.getuid?.() ?? 'user'}`);
  }

  /** Shared by pulls, and taken alone for deleting blobs. */
  get lockPath(): string {
    return join(this.folder, 'lock');
  }

  pathOf(digest: string): string {
    return join(this.folder, 'blobs', digest.replace(':', '-'));
  }

  /** Damaged content counts as missing. */
  read(digest: string): Buffer | undefined {
    const bytes = unlessMissing(() => fs.readFileSync(this.pathOf(digest)));
    return bytes && digestOf(bytes, digest) === digest ? bytes : undefined;
  }

  write(digest: string, bytes: Buffer): void {
    this.#replace(this.pathOf(digest), bytes);
  }

  /** A path for a new file, which `commit` turns into a blob. */
  newDraft(prefix = DOWNLOAD): string {
    fs.mkdirSync(join(this.folder, 'drafts'), { recursive: true, mode: 0o700 });
    return join(this.folder, 'drafts', prefix + randomUUID());
  }

  commit(draft: string, digest: string): void {
    move(draft, this.pathOf(digest));
  }

  lookUp(reference: string): NameRecord | undefined {
    return readRecord(this.#namePath(reference));
  }

  remember(record: NameRecord): void {
    this.#replace(this.#namePath(record.reference), JSON.stringify(record));
  }

  markUsed(reference: string): void {
    const now = new Date();
    unlessMissing(() => fs.utimesSync(this.#namePath(reference), now, now));
  }

  forget(reference: string): void {
    fs.rmSync(this.#namePath(reference), { force: true });
  }

  names(): UsedRecord[] {
    return this.#files('names').flatMap(({ path, stats }) => {
      const record = readRecord(path);
      return record ? [{ ...record, lastUsedAt: stats.mtimeMs }] : [];
    });
  }

  /** The files that none of these records needs. Only while no pull is under way are they all waste. */
  filesBeyond(records: readonly NameRecord[]): { path: string; stats: fs.Stats }[] {
    const needed = new Set(records.flatMap(({ blobs }) => blobs.map((digest) => this.pathOf(digest))));
    return [...this.#files('blobs').filter(({ path }) => !needed.has(path)), ...this.drafts()];
  }

  /** Unfinished files, less the small ones that are being written just now, which is done without the lock. */
  drafts(): { path: string; stats: fs.Stats }[] {
    return this.#files('drafts').filter(
      ({ path, stats }) => basename(path).startsWith(DOWNLOAD) || stats.mtimeMs < Date.now() - 5000,
    );
  }

  #files(kind: string): { path: string; stats: fs.Stats }[] {
    return (unlessMissing(() => fs.readdirSync(join(this.folder, kind))) ?? []).flatMap((name) => {
      const path = join(this.folder, kind, name);
      const stats = fs.statSync(path, { throwIfNoEntry: false });
      return stats ? [{ path, stats }] : [];
    });
  }

  #namePath(reference: string): string {
    return join(this.folder, 'names', keyOf(reference));
  }

  #replace(path: string, content: Buffer | string): void {
    const draft = this.newDraft('small-');
    try {
      fs.writeFileSync(draft, content);
      move(draft, path);
    } finally {
      fs.rmSync(draft, { force: true });
    }
  }
}

function move(draft: string, path: string): void {
  fs.mkdirSync(dirname(path), { recursive: true });
  fs.renameSync(draft, path);
}

/** A power cut may leave an empty file. */
function readRecord(path: string): NameRecord | undefined {
  const fields = asFields(tryParseJson(unlessMissing(() => fs.readFileSync(path, 'utf8')) ?? ''));
  const [reference, digest = ''] = [asFilled(fields.reference), asFilled(fields.digest)];
  const blobs = asItems(fields.blobs).flatMap((blob) => asFilled(blob) ?? []);
  return reference !== undefined && DIGEST.test(digest) ? { reference, digest, blobs } : undefined;
}
