import { beforeEach, expect, onTestFinished, test } from 'vitest';
import { killAtRandom } from '../faults/kill-at-random.ts';
import { workflow } from '../support/manifests.ts';
import { project } from '../support/windlass.ts';
import { heldFor, NO_ENGINE, TEST_IMAGE } from './engine.ts';

beforeEach(({ skip }) => skip(NO_ENGINE !== undefined, NO_ENGINE));

test(
  'kill -9 at random moments repeats no finished step, loses no result and leaves no container',
  { timeout: 600_000 },
  async () => {
    const { home } = await killAtRandom({ options: ['--runtime', 'docker'], image: TEST_IMAGE, kills: 5 });
    expect(await heldFor(home)).toEqual([]);
  },
);

test(
  "a killed run's mutex stays its own while its container runs, and through a resume",
  { timeout: 600_000 },
  async () => {
    const locked = (name, source) => {
      const container = {
        image: TEST_IMAGE,
        command: ['sh', '-ec', source],
        volumeMounts: [{ name: 'w', mountPath: '/w' }],
      };
      return workflow([{ name: 'main', container, synchronization: { mutexes: [{ name: 'm' }] } }], { name });
    };
    const here = project({
      'holder.json': locked('holder', 'echo holding; until [ -e /w/go ]; do sleep 0.05; done; sleep 1; touch /w/left'),
      'waiter.json': locked('waiter', 'test -e /w/left'),
    });
    onTestFinished(() => here.windlass('delete', '--all').then(() => undefined));
    const start = (file) => here.start(['run', file, '--runtime', 'docker', '-w', 'w=.']);
    const holder = start('holder.json');
    await holder.printed('] holding');
    await holder.kill();
    const waiter = start('waiter.json');
    await waiter.printed('holder was killed, and keeps its locks');
    const resumed = here.start(['resume', 'holder']);
    await resumed.printed('on the docker runtime');
    here.write('go', '');
    expect([(await resumed.ended).code, (await waiter.ended).code]).toEqual([0, 0]);
  },
);
