// Whole runs in the sandbox, from the command's start to its exit, on an image made of this machine's shell.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { BARE_NODE, importSource, medians, row, scratch, timeOnce, windlass } from './harness.js';
import { workload } from './workloads.js';

const BARE_CONTAINER = `
  mkdir -p "$1/up" "$1/work" "$1/root" &&
  unshare $2 --mount --pid --fork sh -c '
    mount -t overlay overlay -o "lowerdir=rootfs,upperdir=$0/up,workdir=$0/work$1" "$0/root" &&
    exec chroot "$0/root" /bin/sh -c "echo \\$((1 + 1))"' "$1" "$3"`;

/** `xargs` over the least that a container can be: `unshare`, an overlay mount and `chroot`. */
function bareContainers(count, atOnce) {
  const asUser = process.getuid() === 0 ? '"" ""' : '--map-root-user ,userxattr';
  const loop = `seq -f "bare/$$/%g" ${count} | PATH="$PATH:/usr/sbin" xargs -P${atOnce} -I@ sh -c "$0" sh @ ${asUser}`;
  return ['sh', '-c', loop, BARE_CONTAINER];
}

export default async function* runs() {
  if (process.platform !== 'linux') return yield { work: 'Runs in the sandbox', skipped: 'it needs Linux' };
  const { machinePrograms, writeShellImage } = await importSource('test/support/oci-image.ts');
  const image = writeShellImage(join(scratch, 'image'));
  for (const { path, content, mode } of machinePrograms('sh')) {
    mkdirSync(dirname(join(scratch, 'rootfs', path)), { recursive: true });
    writeFileSync(join(scratch, 'rootfs', path), content, { mode });
  }
  const run = (name, ...more) =>
    windlass('run', workload(name), '--runtime', 'sandbox', '--image', `*=${image}`, ...more);
  timeOnce(run('tekton chain 1'));

  const [node, one, ten] = medians(15, BARE_NODE, run('tekton chain 1'), run('tekton chain 10'));
  yield row('`tekton chain 1`', one, '`node -e 0`', node);
  yield row('`tekton chain 10`', ten, '`node -e 0`', node, 10);

  const [serial, hundred, thousand] = medians(3, bareContainers(100, 1), run('argo chain 100'), run('argo chain 1000'));
  yield row('`argo chain 100`', hundred, '100 bare containers in turn', serial);
  yield row('`argo chain 1000`', thousand, '`argo chain 100`', hundred, 12);

  const fans = ['argo fan 100', 'argo fan 1000', 'tekton fan 1000'].map((name) => run(name, '--jobs', '2'));
  const [parallel, narrow, argo, tekton] = medians(3, bareContainers(1000, 2), ...fans);
  yield row('`argo fan 1000`, `--jobs 2`', argo, '1,000 bare containers, two at once', parallel, 2);
  yield row('`argo fan 1000`, `--jobs 2`', argo, '`argo fan 100`', narrow, 12);
  yield row('`tekton fan 1000`, `--jobs 2`', tekton, '1,000 bare containers, two at once', parallel);
}
