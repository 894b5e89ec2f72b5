import { keepsUnresolved } from '../../../dialect/index.ts';
import type { Resource } from '../../../manifests/index.ts';
import type { Param } from '../../schema/params.ts';
import type { Bindings, Params } from '../../variables/bindings.ts';
import { expandValue } from '../../variables/expand.ts';
import { ANYTHING, problem } from '../../variables/value.ts';
import type { Setup } from '../call.ts';
import { paramsOfRun } from '../options.ts';
import { onceEach } from '../params.ts';

const NONE = new Map<string, never>();

/** What a run's own `taskRef` or `pipelineRef` can read: its params, but none of the defaults that it is to lead to. */
export function bindingsOfRef(run: Resource, written: readonly Param[] | undefined, setup: Setup): Bindings {
  const given = paramsOfRun(undefined, written, setup);
  const get: Params['get'] = onceEach((name) => {
    const text = setup.run?.options.params.get(name);
    const value = given.get(name)?.value(at) ?? (text && expandValue({ type: 'string', text }, at));
    const hint = `give it under "params", or pass -p ${name}=VALUE`;
    return value ?? (setup.run ? problem(`the run has no param "${name}"`, hint) : ANYTHING);
  });
  const at: Bindings = {
    report: setup.report,
    keepUnresolved: keepsUnresolved(run, setup.options),
    params: { get, names: () => given.keys() },
    ...(run.kind.value === 'TaskRun'
      ? { task: { workspaces: NONE, results: NONE, steps: NONE, resources: { inputs: NONE, outputs: NONE } } }
      : { pipeline: { workspaces: NONE, tasks: NONE, finally: NONE, declaredResults: () => undefined } }),
  };
  return at;
}
