// Task 9 of 10 fails. Look inside it, mend the script, and carry on from there.
import { expect, test } from 'vitest';
import { needsTerminal, onTerminal } from '../support/terminal.ts';
import { project } from '../support/windlass.ts';
import { conditionOf, named, pipelineRun, resultsOf, task } from '../tekton/build.ts';

function pipeline(ninth: string) {
  const workspaces = [{ name: 'work' }];
  const tasks = Array.from({ length: 10 }, (_, index) => {
    const number = index + 1;
    const sum = number === 1 ? '0' : `$(tasks.t${index}.results.sum)`;
    const body = `cd $(workspaces.work.path)
      ${number === 9 ? ninth : ''}
      echo ${number} >> done; echo did ${number}; printf $(($(params.sum) + ${number})) > $(results.sum.path)`;
    return task(`t${number}`, body, { params: named({ sum }), workspaces });
  });
  const results = [{ name: 'sum', value: '$(tasks.t10.results.sum)' }];
  const report = task('report', 'echo $(params.status)', { params: named({ status: '$(tasks.status)' }) });
  return pipelineRun(
    { workspaces, tasks, results, finally: [report] },
    { workspaces: [{ name: 'work', volumeClaimTemplate: { spec: {} } }] },
  );
}

test('a shell shows why task 9 failed, and a retry goes on from it with the mended script', async (context) => {
  needsTerminal(context);
  const here = project({ 'ci.json': pipeline('wc -l < done > "$HOME/count"; cat dnoe') });
  const failure = await here.run('ci.json');
  expect([failure.code, failure.logs.at(-1)]).toEqual([1, 'Failed']);
  expect(failure.stderr).toMatch(/windlass shell pr\n.*windlass explain pr t9\n.*windlass retry pr\n/);

  const terminal = onTerminal(here, 'shell @latest');
  await terminal.shows('This is a shell in t9/s');
  terminal.type('echo "counted $(cat "$HOME/count")"; exit\n');
  await terminal.shows('counted 8');
  await terminal.ended;

  here.write('ci.json', pipeline('paste -s done'));
  const retried = await here.windlass('retry', '@latest', '-o', 'json');
  expect(retried.stderr).toContain(
    [
      'reuse t1, t2, t3, t4, t5, t6, t7, t8',
      'run   t9: it failed, and its script changed',
      'redo  report: it comes after those',
    ].join('\n'),
  );
  const fresh = ['1\t2\t3\t4\t5\t6\t7\t8', 'did 9', 'did 10', 'Succeeded'];
  expect([retried.code, retried.logs]).toEqual([0, fresh]);
  expect([conditionOf(retried).reason, resultsOf(retried)]).toEqual(['Succeeded', { sum: '55' }]);
  expect((await here.windlass('logs', '@latest')).logs).toEqual([...failure.logs.slice(0, 8), ...fresh]);
  expect((await here.windlass('list')).stdout).toMatch(/^pr .*succeeded/im);
});
