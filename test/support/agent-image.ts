// The project's image, built by its Containerfile from the last build, for tests on a cluster.
import { execFile } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';

/** Has Node.js, git, a shell and a static /bin/busybox, in a registry without TLS that the cluster pulls from. */
export const STAND_IN = process.env.WINDLASS_TEST_IMAGE ?? 'localhost:5000/standin';

const ROOT = join(import.meta.dirname, '../..');

/** Builds on the stand-in with Podman, pushes beside it, and gives the reference by digest. */
export async function pushAgentImage(): Promise<string> {
  const name = STAND_IN.replace(/[^/]*$/, 'windlass');
  const folder = mkdtempSync(join(tmpdir(), 'windlass-image-'));
  const podman = (...args: string[]) => promisify(execFile)('podman', args);
  try {
    const bases = ['NODE_IMAGE', 'BUSYBOX_IMAGE'].flatMap((base) => ['--build-arg', `${base}=${STAND_IN}`]);
    writeFileSync(`${folder}/logins`, '{}');
    const registry = ['--tls-verify=false', '--authfile', `${folder}/logins`];
    const local = [...registry, '--isolation=chroot', '--layers=false'];
    await podman('build', ...local, ...bases, '--iidfile', `${folder}/id`, ROOT);
    const id = readFileSync(`${folder}/id`, 'utf8').replace('sha256:', '');
    await podman('push', ...registry, '--digestfile', `${folder}/digest`, id, `docker://${name}:${id}`);
    await podman('rmi', id);
    return `${name}@${readFileSync(`${folder}/digest`, 'utf8')}`;
  } finally {
    rmSync(folder, { recursive: true });
  }
}
