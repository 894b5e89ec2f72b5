// A step in the sandbox prints a file of 78-byte lines, which the engine stores and also prints, each with a label.
import { appendFileSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { env, inTurns, row, scratch, timeOnce, windlass, withPeakMemory } from './harness.js';

const MEGABYTE = `${'compiling one more module, with nothing to report'.padEnd(77, '.')}\n`.repeat(1e6 / 78 + 1);

function printing(megabytes) {
  const folder = join(scratch, `text-${megabytes}`);
  mkdirSync(folder);
  for (let done = 0; done < megabytes; done++) appendFileSync(join(folder, 'text'), MEGABYTE);
  const steps = [{ name: 'print', image: 'busybox', script: 'cat $(workspaces.in.path)/text' }];
  const spec = { workspaces: [{ name: 'in' }], steps };
  const task = { apiVersion: 'tekton.dev/v1', kind: 'Task', metadata: { name: 'log' }, spec };
  writeFileSync(join(scratch, 'log.json'), JSON.stringify(task));
  return windlass('run', 'log.json', '-w', `in=${folder}`, '--runtime', 'sandbox', '--host-tools');
}

/** No round pays for the gigabytes that the one before left to be written out. */
const afresh = (work) => () => {
  for (const path of [env.WINDLASS_HOME, join(scratch, 'copy')]) rmSync(path, { recursive: true, force: true });
  return work();
};

export default async function* logs() {
  if (process.platform !== 'linux') return yield { work: 'A step that prints 1 GB', skipped: 'it needs Linux' };
  const [small, large] = [printing(100), printing(1000)];
  timeOnce(['sync']);
  const peak = {};
  const works = [
    () => timeOnce(['sh', '-c', 'cat text-1000/text > copy']),
    () => timeOnce(['sh', '-c', 'cat text-1000/text | cat > copy']),
    () => withPeakMemory(small, (megabytes) => (peak.small = megabytes), { stdout: '/dev/null' }),
    () => withPeakMemory(large, (megabytes) => (peak.large = megabytes), { stdout: '/dev/null' }),
    () => timeOnce(large, { stdout: join(scratch, 'copy') }),
  ];
  const [direct, piped, tenth, stored, storedTwice] = await inTurns(5, ...works.map(afresh));
  const floor = 'the same through a pipe to `cat > FILE`';
  yield row('A step that prints 1 GB', stored, floor, piped, 3);
  yield row('The same', stored, '`cat` straight to a file', direct, 3);
  yield row("The same, with windlass's output in a file too", storedTwice, floor, piped);
  yield row('The same, against a tenth', stored, '100 MB', tenth, 12);
  yield { work: 'Its peak memory', value: peak.large, unit: 'MB', floor: { name: '100 MB', value: peak.small } };
}
