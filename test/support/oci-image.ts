// Builds OCI layouts for tests, out of given entries and this machine's own programs.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { Header, Pax } from 'tar';
import { digestOf } from '../../src/images/digest.ts';
import { THIS_PLATFORM } from '../../src/images/platform.ts';
import { requireTool } from '../../src/system/index.ts';

/** A file if it has `content`, a link if it has `link` or `hardLink`, and otherwise a folder. */
export interface LayerEntry {
  path: string;
  content?: string | Uint8Array;
  link?: string;
  hardLink?: string;
  mode?: number;
  uid?: number;
}

export interface TestImage {
  /** Entries are packed and compressed; a layer given as bytes is stored as it is. */
  layers: (LayerEntry[] | { mediaType: string; bytes: Buffer })[];
  /** As in an image's configuration: `Entrypoint`, `Cmd`, `Env`, `User`, `WorkingDir`. */
  config?: object;
  platform?: string;
  /** Left out, they are right for layers of entries, and missing if any layer is bytes. */
  diffIds?: string[];
}

export const LAYER_TYPE = 'application/vnd.oci.image.layer.v1.tar';

const TOOLS =
  'sh cat chmod cp env false grep head id ln ls mkdir mkfifo mv printf pwd readlink rm seq sleep stat tail test touch tr true uname wc';

/** Writes a layout with the tag `test` and gives its reference. Several images become an index of platforms. */
export function writeOciLayout(folder: string, ...images: TestImage[]): string {
  mkdirSync(join(folder, 'blobs/sha256'), { recursive: true });
  const store = (mediaType: string, bytes: Buffer) => {
    const hex = createHash('sha256').update(bytes).digest('hex');
    writeFileSync(join(folder, 'blobs/sha256', hex), bytes);
    return { mediaType, digest: `sha256:${hex}`, size: bytes.length };
  };
  const storeJson = (kind: string, value: object) =>
    store(`application/vnd.oci.image.${kind}.v1+json`, Buffer.from(JSON.stringify(value)));

  const manifests = images.map(({ layers, config, platform = THIS_PLATFORM, diffIds }) => {
    const [os, architecture] = platform.split('/');
    diffIds ??= layers.every((layer) => Array.isArray(layer))
      ? layers.map((layer) => digestOf(tarOf(layer)))
      : undefined;
    const manifest = storeJson('manifest', {
      schemaVersion: 2,
      config: storeJson('config', { os, architecture, config, rootfs: { type: 'layers', diff_ids: diffIds } }),
      layers: layers.map((layer) =>
        Array.isArray(layer)
          ? store(`${LAYER_TYPE}+gzip`, gzipSync(tarOf(layer), { level: 1 }))
          : store(layer.mediaType, layer.bytes),
      ),
    });
    return images.length > 1 ? { ...manifest, platform: { os, architecture } } : manifest;
  });
  const top = images.length > 1 ? storeJson('index', { schemaVersion: 2, manifests }) : manifests[0];
  const tagged = { ...top, annotations: { 'org.opencontainers.image.ref.name': 'test' } };
  writeFileSync(join(folder, 'index.json'), JSON.stringify({ schemaVersion: 2, manifests: [tagged] }));
  writeFileSync(join(folder, 'oci-layout'), '{"imageLayoutVersion":"1.0.0"}');
  return `oci:${folder}:test`;
}

/** An image with a shell, common tools, /tmp, and the user `app` (1000:2000, also in group 3000). */
export function writeShellImage(folder: string, { layers = [], config }: Partial<TestImage> = {}): string {
  const base: LayerEntry[] = [
    ...machinePrograms(...TOOLS.split(' ')),
    { path: 'tmp', mode: 0o1777 },
    { path: 'etc/passwd', content: 'root:x:0:0::/root:/bin/sh\napp:x:1000:2000::/home/app:/bin/sh\n' },
    { path: 'etc/group', content: 'root:x:0:\napp:x:2000:\nextra:x:3000:app\n' },
  ];
  return writeOciLayout(folder, { layers: [base, ...layers], config });
}

/** This machine's programs in /bin, with the libraries that they need. */
export function machinePrograms(...names: string[]): LayerEntry[] {
  const programs = names.map((name) => [`bin/${name}`, name === 'node' ? process.execPath : requireTool(name)]);
  const listing = execFileSync(
    requireTool('ldd'),
    programs.map(([, source]) => source),
    { encoding: 'utf8' },
  );
  const libraries = [...new Set(listing.match(/\/\S+(?= \(0x)/g))].map((path) => [path.slice(1), path]);
  return [...programs, ...libraries].map(([path, source]) => ({ path, content: readFileSync(source), mode: 0o755 }));
}

export function tarOf(entries: LayerEntry[]): Buffer {
  const blocks = entries.flatMap(({ path, content, link, hardLink, mode, uid = 0 }) => {
    const body = Buffer.from(content ?? '');
    const linkpath = link ?? hardLink;
    const type = link ? 'SymbolicLink' : hardLink ? 'Link' : content === undefined ? 'Directory' : 'File';
    mode ??= type === 'File' ? 0o644 : 0o755;
    const header = new Header({ path, linkpath, type, mode, uid, gid: uid, size: body.length, mtime: new Date(1e12) });
    const longNames = header.encode() ? [new Pax({ path, linkpath }).encode()] : [];
    return [...longNames, header.block!, body, Buffer.alloc(-body.length & 511)];
  });
  return Buffer.concat([...blocks, Buffer.alloc(1024)]);
}
