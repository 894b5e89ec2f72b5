import { expect, test } from 'vitest';
import { parseConstraint } from '../../src/resolvers/hub/constraint.ts';
import { prepare } from './prepare.ts';
import { core, task, taskRun, via, webServer, yaml } from './support.ts';

const runOf = (params) => taskRun(via('hub', { name: 'greet', ...params }));
const PACKAGE = '/api/v1/packages/tekton-task/tekton-catalog-tasks/greet';

function artifactHub() {
  const versions = ['0.9.0', '0.10.0', '1.0.0'];
  return webServer({
    [PACKAGE]: { available_versions: versions.map((version) => ({ version, prerelease: version === '1.0.0' })) },
    ...Object.fromEntries(versions.map((each) => [`${PACKAGE}/${each}`, { data: { manifestRaw: yaml(task(each)) } }])),
  });
}

test.for([
  ['0.9', '0.9.0'],
  ['0.10', '0.10.0'],
  ['>= 0.1', '0.10.0'],
  ['>0.1, <0.10', '0.9.0'],
])('Artifact Hub gives for %s version %s', async ([version, chosen]) => {
  const { url } = await artifactHub();
  const { text, origin } = await prepare(runOf({ version }), { artifactHub: `${url}/` });
  expect([text, origin?.uri]).toEqual([yaml(task(chosen)), `${url}${PACKAGE}/${chosen}`]);
});

test('reads Tekton Hub', async () => {
  const { url } = await webServer({
    '/v1/resource/Tekton/task/greet': { data: { versions: [{ version: '0.1' }, { version: '0.2' }] } },
    '/v1/resource/Tekton/task/greet/0.2/yaml': { data: { yaml: yaml(task('old hub')) } },
  });
  expect((await prepare(runOf({ type: 'tekton', version: '0.2.0' }), { tektonHub: url })).text).toContain('old hub');
});

test("prefers the url param to the ConfigMap's list, which is tried in order", async () => {
  const [empty, full, unused] = [await webServer(), await artifactHub(), await webServer()];
  const listing = (...urls) =>
    core('ConfigMap', 'hubresolver-config', {
      data: { 'artifact-hub-urls': urls.map((url) => `- ${url}\n`).join('') },
    });
  const settings = { artifactHub: unused.url };
  expect((await prepare([runOf({ version: '0.9' }), listing(empty.url, full.url)], settings)).text).toContain('0.9.0');
  expect((await prepare([runOf({ version: '0.9', url: full.url }), listing(unused.url)], settings)).text).toContain(
    '0.9.0',
  );
  expect([empty.asked, unused.asked]).toEqual([[PACKAGE], []]);
});

test.for([
  [{ version: '2.0' }, 'it has 0.9.0, 0.10.0'],
  [{ version: '' }, 'needs the param "version"'],
  [{ name: 'a/b?c' }, '/a%2Fb%3Fc'],
  [{ name: '..' }, "can't be a name"],
  [{ kind: 'tsak' }, 'did you mean "task"'],
  [{ kind: 'stepaction' }, 'needs the param "catalog"'],
  [{ type: 'tekton' }, 'pass --tekton-hub URL'],
] as const)('refuses %j', async ([params, fault]) => {
  const { url } = await artifactHub();
  expect((await prepare(runOf({ version: '0.9', ...params }), { artifactHub: url })).errors).toContain(fault);
});

test.for([
  ['1.2', '1.2.0'],
  ['=v1.2.5', '1.2.5'],
  ['!= 2.0, <= 2', '1.10.0'],
  ['~> 1.2', '1.10.0'],
  ['~> 1.2.0', '1.2.5'],
  ['> 2', undefined],
  ['>= 3.0.0-rc.1', '3.0.0-rc.10'],
  ['3.0.0-rc.2', '3.0.0-rc.2'],
])('the constraint %s picks %s', ([constraint, chosen]) => {
  const versions = ['1.2.0', '1.10.0', '1.2.5', '2.0.0', '3.0.0-rc.10', '3.0.0-rc.2', 'junk'];
  expect(parseConstraint(constraint!)!(versions)).toBe(chosen);
});

test('other text is no constraint', () => {
  expect(['latest', '^1.2', '>=', '1,'].map(parseConstraint)).toEqual([undefined, undefined, undefined, undefined]);
});
