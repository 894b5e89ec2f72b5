// The project's image, built by its Containerfile from the last build, for tests on a cluster.
import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';

/** Has Node.js, git, a shell and a static /bin/busybox, in a registry without TLS that the cluster pulls from. */
export const STAND_IN = process.env.WINDLASS_TEST_IMAGE ?? 'localhost:5000/standin';

const ROOT = join(import.meta.dirname, '../..');

const BUILD = `set -e
registry="--tls-verify=false --authfile $1/logins"
if ! skopeo inspect --raw $registry "docker://$2" >/dev/null 2>&1; then
  podman build $registry --isolation=chroot --layers=false --build-arg NODE_IMAGE="$3" --build-arg BUSYBOX_IMAGE="$3" -t "$2" . >&2
  podman push $registry "$2"
  podman rmi "$2" >&2
fi
skopeo inspect --raw $registry "docker://$2"`;

/** Builds on the stand-in with Podman and pushes beside it, unless that has been done. Gives the reference by digest. */
export async function pushAgentImage(): Promise<string> {
  const name = STAND_IN.replace(/[^/]*$/, 'windlass');
  const folder = mkdtempSync(join(tmpdir(), 'windlass-image-'));
  writeFileSync(`${folder}/logins`, '{}');
  // Test files run side by side, and one build serves them all.
  const command = [
    join(tmpdir(), 'windlass-image.lock'),
    'sh',
    '-c',
    BUILD,
    'sh',
    folder,
    `${name}:${contentHash()}`,
    STAND_IN,
  ];
  const { stdout: manifest } = await promisify(execFile)('flock', command, { cwd: ROOT }).finally(() =>
    rmSync(folder, { recursive: true }),
  );
  return `${name}@sha256:${createHash('sha256').update(manifest).digest('hex')}`;
}

function contentHash(): string {
  const hash = createHash('sha256').update(readFileSync(join(ROOT, 'Containerfile')));
  const entries = ['bin', 'dist'].flatMap((folder) =>
    readdirSync(join(ROOT, folder), { recursive: true, withFileTypes: true }),
  );
  const paths = entries.filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath, entry.name));
  for (const path of paths.sort()) hash.update(readFileSync(path));
  return hash.digest('hex');
}
