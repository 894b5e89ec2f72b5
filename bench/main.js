// Times windlass beside the floor of each piece of work. `npm run bench -- runs lint` picks groups.
import { cpus } from 'node:os';

const GROUPS = [
  'runs',
  'scale',
  'logs',
  'server',
  'retry',
  'explain',
  'lint',
  'tests',
  'expressions',
  'artifacts',
  'docker',
  'kubernetes',
  'page',
];
const chosen = process.argv.length > 2 ? process.argv.slice(2) : GROUPS;
const unknown = chosen.find((group) => !GROUPS.includes(group));
if (unknown) {
  console.error(`there is no group "${unknown}"; choose from ${GROUPS.join(', ')}`);
  process.exit(2);
}

const figure = (value) => Number(value.toPrecision(3)).toLocaleString('en');

console.log(`Node ${process.versions.node}, ${cpus().length} × ${cpus()[0].model}\n`);
console.log('| Work | Measured | Floor | Ratio | Aim |\n| --- | --- | --- | --- | --- |');
for (const group of chosen) {
  for await (const { work, value, unit, floor, reach, skipped } of await (await import(`./${group}.js`)).default()) {
    if (skipped) {
      console.log(`| ${work} | skipped: ${skipped} | | | |`);
      continue;
    }
    const ratio = floor && value / floor.value;
    const beside = floor ? `${floor.name}: ${figure(floor.value)} ${unit} | ${figure(ratio)}` : ' | ';
    const aim = reach === undefined ? '' : `${reach}${(ratio ?? value) > reach ? ' (missed)' : ''}`;
    console.log(`| ${work} | ${figure(value)} ${unit} | ${beside} | ${aim} |`);
  }
}
