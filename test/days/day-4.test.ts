// Proving that rollback works: a unit test with no images, in which hours of backoff and waiting pass at once.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseXml } from '@rgrove/parse-xml';
import { expect, test } from 'vitest';
import { project } from '../support/windlass.ts';

const RELEASE = `apiVersion: argoproj.io/v1alpha1
kind: WorkflowTemplate
metadata: { name: release }
spec:
  entrypoint: main
  arguments: { parameters: [{ name: digest }] }
  templates:
    - name: main
      dag:
        tasks:
          - { name: current, template: look-up }
          - name: deploy
            depends: current
            template: apply
            arguments: { parameters: [{ name: digest, value: '{{workflow.parameters.digest}}' }] }
          - { name: approve, depends: deploy, template: ask }
          - name: promote
            depends: approve
            when: '{{tasks.approve.outputs.parameters.verdict}} == go'
            template: apply
            arguments: { parameters: [{ name: digest, value: '{{workflow.parameters.digest}}' }] }
          - name: rollback
            depends: approve
            when: '{{tasks.approve.outputs.parameters.verdict}} != go'
            template: apply
            arguments: { parameters: [{ name: digest, value: '{{tasks.current.outputs.parameters.digest}}' }] }
    - name: look-up
      container: { image: not-an-image, command: [look-up] }
      outputs: { parameters: [{ name: digest, valueFrom: { path: /digest } }] }
    - name: apply
      inputs: { parameters: [{ name: digest }] }
      retryStrategy: { limit: 3, backoff: { duration: 20m, factor: 2 } }
      container: { image: not-an-image, command: [apply, '{{inputs.parameters.digest}}'] }
    - name: ask
      suspend: { duration: 8h }
      outputs: { parameters: [{ name: verdict, valueFrom: { supplied: {}, default: none } }] }
`;

const TESTS = `params: { digest: 'sha256:new' }
tests:
  - name: what nobody approves is rolled back
    mocks:
      current: { outputs: { digest: 'sha256:old' } }
      deploy: { attempt: [1, 2], exitCode: 1 }
      approve: hang
    expect:
      elapsed: 9h
      order: [deploy, approve, rollback]
      tasks:
        deploy: { attempts: 3, elapsed: 1h }
        rollback: { params: { digest: 'sha256:old' } }
        promote: Skipped
`;

const reportIn = (folder) => parseXml(readFileSync(join(folder, 'out/junit.xml'), 'utf8')).root!;

test('rollback is proved, and the branch that no test took is named', async () => {
  const { windlass, folder } = project({ 'release.yaml': RELEASE, 'release.test.yaml': TESTS });
  const { code, stdout } = await windlass('test', '--junit', 'out/junit.xml');
  expect(stdout).toContain('✓ what nobody approves is rolled back');
  expect(stdout).toContain('Reached 4 of 5 tasks and 2 of 4 "when" branches');
  expect(stdout).toContain('release.yaml:17:19: "promote" never ran');
  expect(code).toBe(0);
  expect(reportIn(folder).attributes).toMatchObject({ tests: '1', failures: '0', errors: '0' });
});

test('an edit that rolls back to the new digest is caught', async () => {
  const broken = RELEASE.replace('tasks.current.outputs', 'workflow');
  const { windlass, folder } = project({ 'release.yaml': broken, 'release.test.yaml': TESTS });
  const { code, stdout } = await windlass('test', 'release.yaml', '--junit', 'out/junit.xml');
  expect(stdout).toContain('release.test.yaml:13:39: error: param "digest" of "rollback" is not as expected');
  expect(stdout).toMatch(/expected: "sha256:old"\n +received: "sha256:new"/);
  expect(code).toBe(1);
  expect(reportIn(folder).attributes).toMatchObject({ tests: '1', failures: '1' });
  expect(reportIn(folder).text).toContain('received: "sha256:new"');
});
