// "Why was deploy skipped in production?"
import { dump } from 'js-yaml';
import { expect, test } from 'vitest';
import { asList, PIPELINE_RUN, TASK_RUNS, WORKFLOW } from '../explain/exports.ts';
import { RELEASE } from '../explain/files.ts';
import { project } from '../support/windlass.ts';

test('from an exported PipelineRun, see the guard and where its value came from, then replay the task', async () => {
  const user = project({
    'prod.yaml': dump(asList(PIPELINE_RUN, ...TASK_RUNS), { noRefs: true }),
    'release.yaml': RELEASE,
  });

  const alone = await user.windlass('explain', 'prod.yaml', 'deploy');
  expect(alone.stdout).toContain('deploy was skipped: its "when" was false: "canary" is not in ["production"]');
  expect(alone.stdout).toContain("Add the Pipeline's file to see");

  const { stdout } = await user.windlass('explain', 'prod.yaml', 'release.yaml', 'deploy');
  expect(stdout).toMatch(/release\.yaml:41:\d+\n +└ \$\(params\.env\) = "canary": given to the run +prod\.yaml:\d+/);
  expect(stdout).toMatch(/\$\(tasks\.build\.results\.image\) = "prod\.example\/app:v2\.0.*written by step "push"/);

  const replay = await user.run('prod.yaml', '--only', 'deploy');
  expect(replay.logs).toEqual(['deploying prod.example/app:v2.0$(params.env) to canary']);
  expect(replay.resource).toMatchObject({ kind: 'TaskRun', status: { conditions: [{ status: 'True' }] } });
});

test('the same from an exported Workflow, whose templates are only in its status', async () => {
  const user = project({ 'prod.yaml': dump(WORKFLOW, { noRefs: true, skipInvalid: true }) });

  const { stdout } = await user.windlass('explain', 'prod.yaml', 'deploy');
  expect(stdout).toContain('deploy was skipped: its "when" was false: canary == production');
  expect(stdout).toMatch(/└ \{\{workflow\.parameters\.env\}\} = "canary": the workflow's argument +prod\.yaml:\d+/);
  expect(stdout).toContain('{{steps.plan.outputs.result}} = ["eu","us"]: printed by "plan"');

  const replay = await user.run('prod.yaml', '--only', 'deploy');
  expect([replay.code, replay.logs]).toEqual([0, ['deploying rollout-9fq4d to ["eu","us"]']]);
});
