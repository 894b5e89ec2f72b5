import {
  byName,
  namesOf,
  NO_CALLEE,
  type Call,
  type Callee,
  type Condition,
  type Output,
} from '../../dialect/index.ts';
import type { Setup } from '../bind/call.ts';
import { needsOf } from '../bind/dependencies.ts';
import { bindingsOfTask, bindPipeline, isCustomTask, type BoundPipeline, type PipelineCall } from '../bind/pipeline.ts';
import {
  conditionCallsOf,
  pipelineCallOf,
  pipelineOf,
  refusalOfCustom,
  taskCallOf,
  taskOf,
} from '../bind/pipeline-task.ts';
import { bindTask, type TaskCall } from '../bind/task.ts';
import type { Definition } from '../definitions.ts';
import { ARTIFACTS_OUTPUT } from '../layout.ts';
import { CelGuard, type Guard } from '../schema/guards.ts';
import type { ResultSpec } from '../schema/params.ts';
import { allTasksOf, isMatrixed, type PipelineSpec, type PipelineTask } from '../schema/pipeline.ts';
import type { TaskSpec } from '../schema/task.ts';
import { matchesIn, resultsReadBy } from '../variables/match.ts';
import { noteEnums, noteGuards, Reach, type Wishes } from './placeholders.ts';

export interface Described {
  readonly callee: Callee;
  /** `wishes` are those of the caller's pipeline, in which the call is named `name`. */
  readonly placeholder: (wishes: Wishes, name: string) => Call['placeholder'];
}

type Typed = Pick<ResultSpec, 'type' | 'properties'>;

const wishedOf = (wishes: Wishes, producer: string | undefined, result: string | undefined) => (key?: string) =>
  wishes.get([producer, result, key ?? []].flat().join('/'));

/** Describes each Task and Pipeline once, however often it is called. */
export class Callees {
  readonly #setup: Setup;
  readonly #known = new Map<TaskSpec | PipelineSpec, Described>();
  readonly #reach = new Reach();

  constructor(setup: Setup) {
    this.#setup = setup;
  }

  task(call: TaskCall): Described {
    const { definition } = call;
    const known = this.#known.get(definition.spec);
    if (known) return known;
    const reach = this.#reach;
    const { steps, sidecars } = bindTask(call, this.#setup);
    const results = byName(definition.spec.results);
    const own: Wishes = new Map();
    for (const { spec } of steps) noteGuards(own, spec.when);
    reach.note([definition.spec, steps.map(({ spec }) => spec)]);

    const declared = [...results].map(([name, { type, value }]): Output => {
      const [step, result] = matchesIn(value)[0]?.names ?? [];
      return { name, type, from: result === undefined ? undefined : { container: `step-${step}`, name: result } };
    });
    const andArtifacts = (outputs: readonly Output[]): readonly Output[] =>
      reach.readsArtifacts ? [...outputs, { name: ARTIFACTS_OUTPUT, type: 'string' }] : outputs;
    const callee: Callee = {
      ...headOf(definition),
      kind: 'pod',
      calls: [],
      get outputs() {
        return andArtifacts(declared);
      },
      steps: [
        ...steps.map(({ name, container, spec, results = new Map<string, Typed>() }) => ({
          name,
          container,
          when: conditionOf(spec.when),
          get outputs() {
            return andArtifacts([...results].map(([name, { type }]) => ({ name, type })));
          },
        })),
        ...sidecars.map(({ name, container }) => ({ name, container, outputs: [] })),
      ],
    };
    const placeholder: Described['placeholder'] = (wishes, task) => (output, container) => {
      if (output === undefined) return '';
      if (output === ARTIFACTS_OUTPUT) return reach.artifacts;
      const step = steps.find((each) => each.container === container);
      if (!step) return reach.result(results.get(output), wishedOf(wishes, task, output));
      const lifted = declared.find(({ from }) => from?.container === step.container && from.name === output);
      const [inside, outside] = [wishedOf(own, step.name, output), wishedOf(wishes, task, lifted?.name)];
      return reach.result(step.results?.get(output), (key) => inside(key) ?? outside(key));
    };
    this.#known.set(definition.spec, { callee, placeholder });
    return { callee, placeholder };
  }

  pipeline(call: PipelineCall): Described {
    const { definition } = call;
    const { spec } = definition;
    const known = this.#known.get(spec);
    if (known) return known;
    const calls: Call[] = [];
    const results = new Map((spec.results ?? []).map(({ name, type = 'string' }) => [name.value, { type }]));
    const outputs = [...results].map(([name, { type }]) => ({ name, type }));
    const described = this.#plain({ ...headOf(definition), kind: 'group', outputs, calls, steps: [] }, results);
    this.#known.set(spec, described);
    this.#reach.note(spec);
    const pipeline = bindPipeline(call, this.#setup);
    const wishes: Wishes = new Map();
    for (const task of allTasksOf(spec)) calls.push(...this.#callsOf(pipeline, task, wishes));
    for (const task of allTasksOf(spec)) noteGuards(wishes, task.when);
    return described;
  }

  /** The task, and before it each of its Conditions. */
  #callsOf(pipeline: BoundPipeline, task: PipelineTask, wishes: Wishes): Call[] {
    const name = task.name.value;
    const site = { pipeline, task, at: bindingsOfTask(pipeline, task), combination: new Map() };
    const [definition, nested] = [taskOf(site), pipelineOf(site)];
    const { callee, placeholder } =
      (definition && this.task(taskCallOf(site, definition))) ??
      (nested && this.pipeline(pipelineCallOf(site, nested))) ??
      this.#foreign(pipeline, task);
    noteEnums(wishes, task.params, (definition ?? nested)?.spec.params);
    const isFinal = site.at.section === 'finally';
    const after = new Map<string, string | undefined>(
      isFinal ? [] : needsOf(pipeline, task).map((need) => [need.task, undefined]),
    );
    const conditions = conditionCallsOf(site).map((call, index): Call => {
      const checker = this.task(call);
      return {
        name: `${name}.condition.${call.definition.resource.name?.value}-${index}`,
        span: call.caller?.span ?? task.name.span,
        callee: checker.callee,
        after,
        placeholder: checker.placeholder(wishes, name),
      };
    });
    const { params = [], include = [] } = task.matrix ?? {};
    const varied = [
      ...new Set([params, ...include.map((each) => each.params ?? [])].flat().map((param) => param.name.value)),
    ];
    const own: Call = {
      name,
      span: task.name.span,
      callee,
      after: conditions.length > 0 ? new Map(conditions.map((each) => [each.name, undefined])) : after,
      isFinal,
      when: conditionOf(task.when),
      loop: isMatrixed(task) ? `each combination of ${varied.join(', ')}` : undefined,
      extraParams: [...(task.params ?? []).map((param) => param.name.value), ...varied],
      placeholder: placeholder(wishes, name),
    };
    return [...conditions, own];
  }

  /** A custom task, or a definition that isn't at hand. Its results are whichever the pipeline reads. */
  #foreign({ call }: BoundPipeline, task: PipelineTask): Described {
    const results = new Map<string, { type: Output['type'] & ResultSpec['type'] }>();
    for (const { names, selector } of resultsReadBy(call.definition.spec)) {
      const [from, name = ''] = names;
      if (from !== task.name.value) continue;
      results.set(name, { type: !selector ? 'string' : selector !== 'all' && 'key' in selector ? 'object' : 'array' });
    }
    const outputs = [...results].map(([name, { type }]) => ({ name, type }));
    const ref = task.taskRef ?? task.pipelineRef;
    const base = { ...NO_CALLEE, name: ref?.name?.value, outputs };
    if (!isCustomTask(task))
      return this.#plain({ ...base, kind: 'unknown', type: task.taskRef ? 'Task' : 'Pipeline' }, results);
    const type = (task.taskRef ?? task.taskSpec)?.kind?.value ?? 'custom task';
    return this.#plain({ ...base, kind: 'other', type, refusal: refusalOfCustom(task) }, results);
  }

  #plain(callee: Callee, results: ReadonlyMap<string, Typed>): Described {
    return {
      callee,
      placeholder: (wishes, task) => (output) =>
        this.#reach.result(results.get(output ?? ''), wishedOf(wishes, task, output)),
    };
  }
}

function headOf({ spec, resource, inline }: Definition<TaskSpec | PipelineSpec>) {
  return {
    name: inline ? undefined : resource.name?.value,
    type: 'steps' in spec ? 'Task' : 'Pipeline',
    params: namesOf(spec.params),
  };
}

function conditionOf(guards: readonly Guard[] = []): Condition | undefined {
  const [first] = guards;
  const written = (guard: Guard) =>
    guard instanceof CelGuard ? guard.cel.value : `${guard.input.value} ${guard.operator} [${guard.values.join(', ')}]`;
  return (
    first && {
      text: guards.map(written).join(' and '),
      span: (first instanceof CelGuard ? first.cel : first.input).span,
    }
  );
}
