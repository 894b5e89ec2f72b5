// The documents of an image, wherever they are kept: indexes, manifests and the configuration.
import { PlanError } from '../pod/index.ts';
import { asFields, asFilled, asItems, type Fields } from '../text/index.ts';
import { DIGEST } from './digest.ts';
import { forThisPlatform } from './platform.ts';

export interface Descriptor {
  readonly mediaType: string;
  readonly digest: string;
  readonly size: number;
  readonly annotations: Fields;
}

export interface Manifest {
  readonly config: Descriptor;
  readonly layers: readonly Descriptor[];
}

export interface Layer extends Descriptor {
  /** The digest of the archive once it is decompressed. */
  readonly diffId?: string;
}

export interface ImageConfig {
  readonly entrypoint: readonly string[];
  readonly cmd: readonly string[];
  readonly env: readonly (readonly [name: string, value: string])[];
  readonly workingDir?: string;
  readonly user?: string;
}

export interface ImageParts {
  readonly config: ImageConfig;
  readonly layers: readonly Layer[];
}

/** Gives content that has been checked against its digest. */
type Read = (descriptor: Descriptor) => Promise<Buffer> | Buffer;

const MAX_INDEX_DEPTH = 8;
const IMAGE_CONFIG =
  /^application\/(vnd\.oci\.image\.config\.v1\+json|vnd\.docker\.container\.image\.v1\+json|octet-stream)$/;

/** Follows indexes down to the manifest for this machine, or for `platform`. */
export async function chooseManifest(top: Fields, read: Read, platform?: string): Promise<Manifest> {
  let document = top;
  for (let depth = 0; document.manifests !== undefined; depth++) {
    if (depth > MAX_INDEX_DEPTH) throw invalid(`its indexes are nested more than ${MAX_INDEX_DEPTH} deep`);
    if (document.layers !== undefined) throw invalid('it is both an index and a manifest');
    const entry = descriptorOf(forThisPlatform(asItems(document.manifests).map(asFields), platform));
    document = parseJson(await read(entry), `manifest ${entry.digest}`);
  }
  if (document.schemaVersion === 1)
    throw invalid("it has Docker's retired schema 1 format; push it again with a current tool");
  if (document.config === undefined) throw invalid('its manifest names no configuration');
  return { config: descriptorOf(document.config), layers: asItems(document.layers).map(descriptorOf) };
}

/** Reads the configuration, and refuses what can't run here. */
export async function imageParts({ config, layers }: Manifest, read: Read, platform?: string): Promise<ImageParts> {
  if (!IMAGE_CONFIG.test(config.mediaType)) throw invalid(`it is not a container image but "${config.mediaType}"`);
  const details = parseJson(await read(config), `configuration ${config.digest}`);
  forThisPlatform([{ platform: { os: details.os, architecture: details.architecture } }], platform);
  const diffIds = asItems(asFields(details.rootfs).diff_ids).map(checkedDigest);
  if (diffIds.length > 0 && diffIds.length !== layers.length) {
    throw invalid(`its manifest has ${layers.length} layers, and its configuration ${diffIds.length}`);
  }
  return {
    config: configOf(asFields(details.config)),
    layers: layers.map((layer, index) => ({ ...layer, diffId: diffIds[index] })),
  };
}

export function parseJson(bytes: Buffer, what: string): Fields {
  try {
    return asFields(JSON.parse(bytes.toString()));
  } catch (cause) {
    throw new PlanError('image', `${what} is not JSON`, { cause });
  }
}

function descriptorOf(value: unknown): Descriptor {
  const { mediaType, digest: written, size, annotations } = asFields(value);
  const digest = checkedDigest(written);
  if (typeof size !== 'number' || !Number.isSafeInteger(size) || size < 0) throw invalid(`${digest} has no valid size`);
  return { mediaType: asFilled(mediaType) ?? '', digest, size, annotations: asFields(annotations) };
}

function checkedDigest(value: unknown): string {
  const digest = asFilled(value) ?? '';
  if (!DIGEST.test(digest)) throw invalid(`${JSON.stringify(digest.slice(0, 200))} is not a sha256 or sha512 digest`);
  return digest;
}

function configOf(config: Fields): ImageConfig {
  const texts = (value: unknown) => asItems(value).filter((item) => typeof item === 'string');
  return {
    entrypoint: texts(config.Entrypoint),
    cmd: texts(config.Cmd),
    env: texts(config.Env).flatMap((pair) => {
      const split = pair.indexOf('=');
      return split > 0 ? [[pair.slice(0, split), pair.slice(split + 1)] as const] : [];
    }),
    workingDir: asFilled(config.WorkingDir),
    user: asFilled(config.User),
  };
}

const invalid = (message: string) => new PlanError('image', message);
