// Reviewing a change to a template that many repositories use.
import { expect, test } from 'vitest';
import { project } from '../support/windlass.ts';

const shared = (param) => `apiVersion: tekton.dev/v1
kind: Task
metadata: {name: deploy}
spec:
  params: [{name: ${param}}]
  steps:
    - image: helm
      script: |
        echo "$(date) $(REGION) {{ .Values.image }}"
        helm upgrade --set tag=$(params.image-tag)
`;
const caller = (team) => `apiVersion: tekton.dev/v1
kind: Pipeline
metadata: {name: team-${team}}
spec:
  tasks:
    - name: ship
      taskRef: {name: deploy}
      params: [{name: image-tag, value: v1}]
`;
const callers = Object.fromEntries(Array.from({ length: 60 }, (_, team) => [`teams/${team}.yaml`, caller(team)]));

test("Helm's and the shell's own syntax raises no alarm", async () => {
  const linted = await project({ ...callers, 'deploy.yaml': shared('image-tag') }).windlass('lint', '--strict', '.');
  expect(linted).toMatchObject({ code: 0, stdout: '' });
});

test('a renamed param is annotated in the template and in every caller, all at once', async () => {
  const { code, stdout } = await project({ ...callers, 'deploy.yaml': shared('image-tags') }).windlass(
    'lint',
    '.',
    '-o',
    'github',
  );
  const errors = stdout.split('\n').filter((line) => line.startsWith('::error '));
  expect(code).toBe(2);
  expect(errors[0]).toMatch(/^::error file=deploy\.yaml,line=10,endLine=10,col=32,.*did you mean .*image-tags/);
  expect(errors.slice(1).map((line) => /file=([^,]+)/.exec(line)[1])).toEqual(Object.keys(callers).sort());
});

test('an annotation keeps text that only looks like a reference', async () => {
  const kept = shared('other').replace(
    '{name: deploy}',
    '{name: deploy, annotations: {windlass.dev/unresolved: keep}}',
  );
  const { code, stdout } = await project({ 'deploy.yaml': kept }).windlass('lint', '.');
  expect([code, stdout]).toEqual([0, expect.stringMatching(/^deploy\.yaml:10:32: warning/)]);
});
