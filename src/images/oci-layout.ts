import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PlanError } from '../pod/index.ts';
import { asFields, asFilled, asItems, type Fields } from '../text/index.ts';
import { digestOf, digestOfFile } from './digest.ts';
import { chooseManifest, imageParts, parseJson, type Descriptor, type ImageParts } from './manifest.ts';

const TAG_ANNOTATION = 'org.opencontainers.image.ref.name';

/** Finds this machine's variant of a tagged image. Everything but the layers is checked against its digest. */
export async function readImage(folder: string, tag: string | undefined): Promise<ImageParts> {
  const indexPath = join(folder, 'index.json');
  if (!existsSync(indexPath)) throw invalid(`${folder} is not an OCI layout: it has no index.json`);
  const index = parseJson(readFileSync(indexPath), indexPath);
  const read = (blob: Descriptor) => {
    const path = pathOf(folder, blob);
    const bytes = readFileSync(path);
    checkDigest(path, blob, digestOf(bytes, blob.digest));
    return bytes;
  };
  return imageParts(
    await chooseManifest({ manifests: withTag(asItems(index.manifests).map(asFields), tag) }, read),
    read,
  );
}

export async function verifiedFile(folder: string, blob: Descriptor, signal: AbortSignal): Promise<string> {
  const path = pathOf(folder, blob);
  checkDigest(path, blob, await digestOfFile(path, blob.digest, signal));
  return path;
}

function withTag(entries: readonly Fields[], tag: string | undefined): readonly Fields[] {
  const tagOf = (entry: Fields) => asFilled(asFields(entry.annotations)[TAG_ANNOTATION]);
  const tags = [...new Set(entries.map(tagOf))];
  if (tag === undefined && tags.length === 1) return entries;
  const tagged = entries.filter((entry) => tagOf(entry) === (tag ?? 'latest'));
  if (tagged.length > 0) return tagged;
  throw invalid(`the layout has no tag "${tag ?? 'latest'}"; it has ${tags.filter(Boolean).join(', ') || 'none'}`);
}

function pathOf(folder: string, { digest }: Descriptor): string {
  const path = join(folder, 'blobs', ...digest.split(':'));
  if (!existsSync(path)) throw invalid(`${path} is missing`);
  return path;
}

function checkDigest(path: string, { digest }: Descriptor, actual: string): void {
  if (actual !== digest) throw invalid(`${path} is damaged: its content has digest ${actual}`);
}

const invalid = (message: string) => new PlanError('image', message);
