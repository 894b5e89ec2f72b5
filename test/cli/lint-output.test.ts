import { expect, test } from 'vitest';
import { project } from '../support/windlass.ts';

const task = (steps) => `apiVersion: tekton.dev/v1\nkind: Task\nmetadata: {name: t}\nspec:\n  steps:\n${steps}`;
const broken = task('  - image: i\n    workingdir: /x\n    script: echo $(params.who)\n');

test('findings come as JSON, SARIF and GitHub annotations, with the same places and exit status', async () => {
  const { windlass } = project({ 'a, 100%.yaml': broken });
  const [json, sarif, github] = await Promise.all(
    ['json', 'sarif', 'github'].map((format) => windlass('lint', '.', '-o', format)),
  );
  expect([json.code, sarif.code, github.code]).toEqual([2, 2, 2]);
  expect(JSON.parse(json.stdout)).toMatchObject([
    { severity: 'warning', code: 'field-case', file: 'a, 100%.yaml', line: 7, column: 5, endLine: 7, endColumn: 15 },
    { severity: 'error', code: 'unresolved-reference', line: 8, column: 18 },
  ]);
  const [{ tool, results }] = JSON.parse(sarif.stdout).runs;
  expect(tool.driver.rules.map(({ id }) => id)).toEqual(results.map(({ ruleId }) => ruleId));
  expect(results[0].locations[0].physicalLocation).toEqual({
    artifactLocation: { uri: 'a%2C%20100%25.yaml' },
    region: { startLine: 7, startColumn: 5, endLine: 7, endColumn: 15 },
  });
  expect(github.stdout.split('\n')[0]).toBe(
    '::warning file=a%2C 100%25.yaml,line=7,endLine=7,col=5,endColumn=14,title=windlass%3A field-case::' +
      '"workingdir" is read as "workingDir"%0Awrite "workingDir"',
  );
});

test("a project file's output format is for run alone", async () => {
  const { stdout } = await project({ 'a.yaml': broken, 'windlass.yaml': 'output: yaml' }).windlass('lint', 'a.yaml');
  expect(stdout).toMatch(/^a\.yaml:7:5: warning: .* \[field-case\]$/m);
});

test.each([
  ['its own line', '    workingdir: /x # windlass-ignore: near-miss, field-case -- old\n', []],
  ['the next line', '    # windlass-ignore: field-case\n\n    # why\n    workingdir: /x\n', []],
  [
    'a block that its line opens',
    '    script: | # windlass-ignore: near-miss\n      a\n\n      $(contxt.task.name)\n',
    [],
  ],
  ['no further', '    script: | # windlass-ignore: field-case\n      a\n    workingdir: /x\n', ['field-case']],
  ['no other rule', '    workingdir: /x # windlass-ignore: near-miss\n', ['field-case']],
  ['no rule by a slip', '    workingdir: /x # windlass-ignore: field-cas\n', ['field-case', 'unknown-rule']],
  ['no error', '    script: $(params.x) # windlass-ignore: unresolved-reference\n', ['unresolved-reference']],
])('a comment silences %s', async (_, lines, left) => {
  const { windlass } = project({
    'a.yaml': task(`  - image: i\n${lines}`),
    'bare.yaml': task(`  - image: i\n${lines.replaceAll('windlass-ignore', '')}`),
  });
  const lint = async (file) => JSON.parse((await windlass('lint', file, '--strict', '-o', 'json')).stdout);
  const [silenced, bare] = await Promise.all([lint('a.yaml'), lint('bare.yaml')]);
  expect(bare).toHaveLength(1);
  expect(silenced.map(({ code }) => code)).toEqual(left);
});
