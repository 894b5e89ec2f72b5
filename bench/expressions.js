// What one expression costs: the first time it is seen, and every time after.
import { importSource } from './harness.js';

const TAGS = [
  'inputs.parameters.name',
  "asInt(inputs.parameters.count) % 4 == 0 ? 'full' : 'partial'",
  "tasks['task-7'].status in ['Failed', 'Error'] || tasks['task-7'].exitCode != '0'",
  "sprig.trunc(20, lower(replace(inputs.parameters.ref, '/', '-')))",
  "filter(fromJSON(inputs.parameters.files), # endsWith '.csv')",
];

export default async function measure() {
  const { compile, flatVariables } = await importSource('src/expr/index.ts');
  const few = flatVariables(variablesOf(10));
  const many = flatVariables(variablesOf(100_000));
  const runOnly = (variables) => microseconds(50_000, (tag) => compile(tag).text(variables));
  let serial = 0;
  // The comment makes each source new to the cache.
  const compileAndRun = microseconds(5000, (tag) => compile(`${tag} // ${serial++}`).text(few));
  return [
    { work: 'Expression, compile and run', value: compileAndRun, unit: 'µs' },
    { work: 'Expression, run only', value: runOnly(few), unit: 'µs', reach: 15 },
    { work: 'Expression, run only, 100,000 tasks in scope', value: runOnly(many), unit: 'µs', reach: 15 },
  ];
}

function variablesOf(taskCount) {
  const variables = new Map([
    ['inputs.parameters.name', 'windlass'],
    ['inputs.parameters.count', '12'],
    ['inputs.parameters.ref', 'refs/heads/Release/Candidate-2'],
    ['inputs.parameters.files', '["north.csv", "notes.txt", "south.csv"]'],
  ]);
  for (let index = 0; index < taskCount; index++) {
    variables.set(`tasks.task-${index}.status`, 'Succeeded').set(`tasks.task-${index}.exitCode`, '0');
  }
  return variables;
}

/** The mean over the tags, in the median of five rounds. */
function microseconds(count, evaluate) {
  const rounds = Array.from({ length: 5 }, () => {
    const start = performance.now();
    for (let index = 0; index < count; index++) evaluate(TAGS[index % TAGS.length]);
    return ((performance.now() - start) * 1000) / count;
  });
  return rounds.sort((a, b) => a - b)[2];
}
