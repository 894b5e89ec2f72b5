// A backfill over a long list: killed half way, resumed, and its failures run again alone.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { globalsOf, passing, shell, steps, takes, workflow } from '../argo/workflows.ts';
import { needsTerminal, onTerminal } from '../support/terminal.ts';
import { project, until } from '../support/windlass.ts';

const COUNT = 120;
const DAYS = Array.from({ length: COUNT }, (_, day) => day);
const BAD = DAYS.filter((day) => day % 23 === 7);

/** A day waits while there is a file `hold-DAY`, and the bad ones fail until there is a file `mended`. */
function backfill(folder: string) {
  const load = `cd '${folder}'; day={{inputs.parameters.day}}; echo $day >> started
    while [ -s hold-$day ]; do sleep 0.05; done
    [ -e mended ] || [ $((day % 23)) != 7 ]; echo $day`;
  const each = {
    name: 'each',
    template: 'load',
    withParam: '{{workflow.parameters.days}}',
    ...passing({ day: '{{item.day}}' }),
  };
  const all = { name: 'all', valueFrom: { parameter: '{{steps.each.outputs.result}}' }, globalName: 'all' };
  return workflow([steps('main', [each], { outputs: { parameters: [all] } }), shell('load', load, takes('day'))], {
    parallelism: 16,
    arguments: { parameters: [{ name: 'days' }] },
  });
}

test('a killed backfill carries on, and its failures run alone and fall into place', async (context) => {
  needsTerminal(context);
  const days = DAYS.map((day) => ({ day, source: 'x'.repeat(43_000) }));
  const here = project({ 'days.json': { days }, started: '', 'hold-40': 'held' });
  here.write('backfill.json', backfill(here.folder));
  const started = () => readFileSync(`${here.folder}/started`, 'utf8').split('\n').slice(0, -1).map(Number);

  const first = here.start(['run', 'backfill.json', '--parameter-file', 'days.json', '--runtime', 'host']);
  await until(() => started().length > COUNT / 2);
  await first.kill();

  const terminal = onTerminal(here, 'resume @latest');
  await terminal.shows(`${COUNT - 1} of ${COUNT} done, 1 running, ${BAD.length} failed`);
  expect(terminal.screen()).not.toMatch(/[✓●] each\(/);
  here.write('hold-40', '');
  expect((await terminal.ended).code).toBe(1);
  expect(new Set(started()).size).toBe(COUNT);
  expect(started().length).toBeLessThanOrEqual(COUNT + 16);

  here.write('started', '');
  here.write('mended', '');
  here.write(`hold-${BAD[0]}`, 'held');
  const retry = here.start(['retry', '@latest']);
  await retry.printed(`and ${COUNT - BAD.length - 8} more`);
  await until(() => started().length === BAD.length);
  await retry.kill();
  here.write(`hold-${BAD[0]}`, '');
  const last = await here.windlass('resume', '@latest', '-o', 'json');
  expect([...new Set(started())].sort((a, b) => a - b)).toEqual(BAD);
  expect([last.code, JSON.parse(globalsOf(last.resource).all)]).toEqual([0, DAYS]);
});
