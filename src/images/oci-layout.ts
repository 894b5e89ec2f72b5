import { createHash } from 'node:crypto';
import { createReadStream, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PlanError } from '../pod/index.ts';

/** A file of a layout, named by the digest that it ought to have. */
export interface Blob {
  readonly path: string;
  readonly digest: string;
  readonly mediaType: string;
}

export interface ImageConfig {
  readonly entrypoint: readonly string[];
  readonly cmd: readonly string[];
  readonly env: readonly (readonly [name: string, value: string])[];
  readonly workingDir?: string;
  readonly user?: string;
}

type Json = Readonly<Record<string, unknown>>;

const TAG_ANNOTATION = 'org.opencontainers.image.ref.name';
const DIGEST = /^(sha256:[0-9a-f]{64}|sha512:[0-9a-f]{128})$/;
const ARCHITECTURES: Readonly<Record<string, string>> = { x64: 'amd64', ia32: '386', ppc64: 'ppc64le' };

export const THIS_PLATFORM = `linux/${ARCHITECTURES[process.arch] ?? process.arch}`;

/** Finds this machine's variant of a tagged image. Everything but the layers is checked against its digest. */
export function readImage(folder: string, tag: string | undefined): { config: ImageConfig; layers: Blob[] } {
  const indexPath = join(folder, 'index.json');
  if (!existsSync(indexPath)) throw invalid(`${folder} is not an OCI layout: it has no index.json`);
  const index = parseJson(readFileSync(indexPath), indexPath);
  let manifest: Json = { manifests: withTag(list(index.manifests).map(object), tag) };
  while (manifest.manifests !== undefined) {
    manifest = readJson(blobOf(folder, forThisPlatform(list(manifest.manifests).map(object))));
  }
  const details = readJson(blobOf(folder, object(manifest.config)));
  forThisPlatform([{ platform: details }]);
  return {
    config: configOf(object(details.config)),
    layers: list(manifest.layers).map((layer) => blobOf(folder, object(layer))),
  };
}

export async function verifyBlob(blob: Blob, signal: AbortSignal): Promise<void> {
  const hash = hashFor(blob);
  for await (const chunk of createReadStream(blob.path, { signal, highWaterMark: 1 << 20 })) {
    hash.update(chunk as Buffer);
  }
  checkDigest(blob, hash.digest('hex'));
}

function withTag(entries: readonly Json[], tag: string | undefined): readonly Json[] {
  const tagOf = (entry: Json) => text(object(entry.annotations)[TAG_ANNOTATION]);
  const tags = [...new Set(entries.map(tagOf))];
  if (tag === undefined && tags.length === 1) return entries;
  const tagged = entries.filter((entry) => tagOf(entry) === (tag ?? 'latest'));
  if (tagged.length > 0) return tagged;
  throw invalid(`the layout has no tag "${tag ?? 'latest'}"; it has ${tags.filter(Boolean).join(', ') || 'none'}`);
}

function forThisPlatform(entries: readonly Json[]): Json {
  const platforms = entries.map((entry) => {
    const { os, architecture } = object(entry.platform);
    return text(os) && `${text(os)}/${text(architecture)}`;
  });
  const chosen = entries[platforms.indexOf(THIS_PLATFORM)] ?? entries[platforms.indexOf(undefined)];
  if (chosen) return chosen;
  throw invalid(`it is built for ${platforms.join(', ') || 'no platform'}, and this machine is ${THIS_PLATFORM}`);
}

function configOf(config: Json): ImageConfig {
  const texts = (value: unknown) => list(value).filter((item) => typeof item === 'string');
  return {
    entrypoint: texts(config.Entrypoint),
    cmd: texts(config.Cmd),
    env: texts(config.Env).flatMap((pair) => {
      const split = pair.indexOf('=');
      return split > 0 ? [[pair.slice(0, split), pair.slice(split + 1)] as const] : [];
    }),
    workingDir: text(config.WorkingDir),
    user: text(config.User),
  };
}

function blobOf(folder: string, descriptor: Json): Blob {
  const digest = text(descriptor.digest) ?? '';
  if (!DIGEST.test(digest)) throw invalid(`${JSON.stringify(digest)} is not a sha256 or sha512 digest`);
  return { path: join(folder, 'blobs', ...digest.split(':')), digest, mediaType: text(descriptor.mediaType) ?? '' };
}

function readJson(blob: Blob): Json {
  const hash = hashFor(blob);
  const bytes = readFileSync(blob.path);
  checkDigest(blob, hash.update(bytes).digest('hex'));
  return parseJson(bytes, blob.path);
}

function hashFor(blob: Blob) {
  if (!existsSync(blob.path)) throw invalid(`${blob.path} is missing`);
  return createHash(blob.digest.slice(0, blob.digest.indexOf(':')));
}

function checkDigest(blob: Blob, actual: string): void {
  if (!blob.digest.endsWith(`:${actual}`)) throw invalid(`${blob.path} is damaged: its content has digest ${actual}`);
}

function parseJson(bytes: Buffer, path: string): Json {
  try {
    return object(JSON.parse(bytes.toString()));
  } catch (cause) {
    throw new PlanError('image', `${path} is not JSON`, { cause });
  }
}

const invalid = (message: string) => new PlanError('image', message);
const object = (value: unknown): Json => (typeof value === 'object' && value !== null ? (value as Json) : {});
const list = (value: unknown): readonly unknown[] => (Array.isArray(value) ? value : []);
const text = (value: unknown) => (typeof value === 'string' && value !== '' ? value : undefined);
