import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Library, readResources, Report, Source, mapTexts } from '../../src/manifests/index.ts';
import { bindTask, uncalled } from '../../src/tekton/bind/task.ts';
import { Definitions } from '../../src/tekton/definitions.ts';
import { run } from '../support/in-process.ts';
import { conditionOf, declared, named, never, pipelineRun, resource, resultsOf, skipsOf, task, when } from './build.ts';

const SIZE = 6;
const node = fc.record({
  reads: fc.uniqueArray(fc.nat(SIZE), { maxLength: 2 }),
  follows: fc.nat(SIZE),
  by: fc.constantFrom('script', 'param'),
  off: fc.integer({ min: 0, max: 5 }).map((roll) => roll === 0),
});

test('shuffling tasks changes no result, and each is what the dependencies alone give', async () => {
  const order = fc.shuffledSubarray([...Array(SIZE).keys()], { minLength: SIZE });
  await fc.assert(
    fc.asyncProperty(fc.array(node, { minLength: SIZE, maxLength: SIZE }), order, async (nodes, shuffled) => {
      const expected: Record<string, string> = {};
      const tasks = nodes.map(({ reads, follows, by, off }, index) => {
        const earlier = reads.filter((other) => other < index);
        const text = `${index}[${earlier.map((other) => `$(tasks.t${other}.results.r)`).join()}]`;
        expected[`t${index}`] = `${index}[${earlier.map((other) => expected[`t${other}`]).join()}]`;
        return task(`t${index}`, `printf '${by === 'script' ? text : '$(params.p)'}' > $(results.r.path)`, {
          params: by === 'param' ? named({ p: text }) : [],
          runAfter: follows < index ? [`t${follows}`] : [],
          when: off ? never : [],
        });
      });
      const results = tasks.map(({ name }) => ({ name, value: `$(tasks.${name}.results.r)` }));
      const outcomeOf = async (listed) => {
        const ran = await run(pipelineRun({ tasks: listed, results }));
        return { results: resultsOf(ran), skips: skipsOf(ran), condition: conditionOf(ran).message };
      };
      const outcome = await outcomeOf(shuffled.map((index) => tasks[index]));
      expect(outcome).toEqual(await outcomeOf(tasks));
      expect(outcome.results).toEqual(
        Object.fromEntries(Object.entries(expected).filter(([name]) => !outcome.skips[name])),
      );
    }),
    { numRuns: 8 },
  );
});

const word = fc.constantFrom('a', 'b', 'c');
const optional = (fields) => fc.record(fields, { requiredKeys: [], noNullPrototype: true });
const containerFields = {
  image: word,
  command: fc.array(word),
  args: fc.array(word),
  workingDir: word,
  imagePullPolicy: fc.constantFrom('Always', 'Never'),
  env: fc.uniqueArray(word).chain((names) => word.map((value) => names.map((name) => ({ name, value })))),
  envFrom: fc.array(word.map((name) => ({ secretRef: { name } }))),
  volumeMounts: fc
    .uniqueArray(word)
    .chain((paths) => word.map((name) => paths.map((mountPath) => ({ name, mountPath })))),
  securityContext: optional({ runAsUser: fc.nat(9), privileged: fc.boolean() }),
};
const stepFields = {
  ...containerFields,
  name: word,
  displayName: word,
  script: word,
  onError: fc.constantFrom('continue', 'stopAndFail'),
  timeout: fc.constantFrom('1s', '1m'),
  when: word.map((input) => when(input, 'a')),
  results: word.map(declared),
  workspaces: word.map(declared),
  stdoutConfig: word.map((path) => ({ path })),
  stderrConfig: word.map((path) => ({ path })),
};

function mergedStep(step, stepTemplate) {
  const report = new Report();
  const source = new Source('f', `${JSON.stringify(resource('Task', 't', { stepTemplate, steps: [step] }))}\n`);
  const resources = readResources({ source, discovered: false }, report);
  const definitions = new Definitions(new Library(resources), report);
  const bound = bindTask(uncalled(definitions.readTask(resources[0])), { definitions, report, options: {} });
  return JSON.parse(JSON.stringify(mapTexts(bound.steps[0].spec, String)));
}

test('merging a stepTemplate keeps every field that the step set, and fills in the others', () => {
  fc.assert(
    fc.property(optional(stepFields), optional(containerFields), (step, template) => {
      const merged = mergedStep(step, template);
      const { env = [], volumeMounts = [], ...own } = mergedStep(step, undefined);
      expect(Object.keys(own).length).toBe(
        Object.keys(step).filter((field) => !['env', 'volumeMounts'].includes(field)).length,
      );
      expect(merged).toMatchObject(own);
      expect(merged.env ?? []).toEqual(expect.arrayContaining(env));
      expect(merged.volumeMounts ?? []).toEqual(expect.arrayContaining(volumeMounts));
      for (const field of Object.keys(template).filter((name) => !(name in step)))
        expect(merged[field]).toEqual(template[field]);
    }),
    { numRuns: 300 },
  );
});
