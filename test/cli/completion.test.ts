import { execFileSync } from 'node:child_process';
import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findTool } from '../../src/system/index.ts';
import { bin, project } from '../support/windlass.ts';

const pipeline = `apiVersion: tekton.dev/v1
kind: PipelineRun
metadata: {name: nightly}
spec: {pipelineSpec: {tasks: [{name: build, taskSpec: {steps: [{image: i, script: "true"}]}}]}}`;

// How to ask each shell for what it would offer. zsh's widgets need a terminal, so its function is called directly.
const SHELLS = {
  bash: `source <(windlass completion bash); COMP_LINE=$LINE COMP_POINT=\${#LINE} _windlass; printf '%s\\n' "\${COMPREPLY[@]}"`,
  zsh: `compdef() { :; }; _describe() { print -l -- \${\${(P)2}%%:*}; }; source <(windlass completion zsh)
    words=("\${(@s: :)LINE}"); CURRENT=$#words; _windlass`,
  fish: 'windlass completion fish | source; complete -C "$LINE" | cut -f1',
};

test.for(Object.entries(SHELLS))(
  '%s completes commands, options, choices, runs and nodes',
  async ([shell, script], context) => {
    context.skip(!findTool(shell), `${shell} is not installed`);
    const { run, folder, env } = project({ 'run.yaml': pipeline });
    await run('run.yaml');
    mkdirSync(join(folder, 'bin'));
    symlinkSync(bin, join(folder, 'bin/windlass'));
    const offered = (LINE) =>
      execFileSync(shell, ['-c', script], {
        cwd: folder,
        env: { ...env, LINE, HOME: folder, PATH: `${folder}/bin:${env.PATH}` },
      })
        .toString()
        .trim()
        .split('\n');
    expect(offered('windlass lin')).toEqual(['lint']);
    expect(offered('windlass run x --host')).toEqual(['--host-tools']);
    expect(offered('windlass lint -o sa')).toEqual(['sarif']);
    expect(offered('windlass logs -f nig')).toEqual(['nightly']);
    expect(offered('windlass logs @latest ')).toEqual(['build']);
    expect(offered('windlass explain nig')).toEqual(['nightly']);
    expect(offered('windlass explain nightly b')).toEqual(['build']);
  },
);
