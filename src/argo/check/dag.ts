import { reporting } from '../../dialect/index.ts';
import { didYouMean, spanOf, type Report, type Span } from '../../manifests/index.ts';
import { graphOf, type TaskGraph } from '../model/task-graph.ts';
import { isLooped } from '../model/template.ts';
import { over, type Bindings, type Calls } from '../references/bindings.ts';
import type { Call, Dag } from '../schema/template.ts';
import { checkCall, type CallCheck } from './call.ts';
import { cycleIn } from './cycles.ts';
import { checkReferences, knownText } from './references.ts';
import { callView } from './stand-ins.ts';

/** Gives what the template's outputs see. */
export function checkDag(check: CallCheck, dag: Dag, own: Bindings): Bindings {
  const { survey, home } = check;
  const { report } = survey;
  const { tasks = [], target } = dag;
  const graph = graphOf(dag);
  if (tasks.length === 0) report.error('missing-field', spanOf(dag), 'a dag needs at least one task');
  const usesDepends = tasks.some(({ depends }) => depends);
  for (const task of tasks) {
    checkStyle(task, usesDepends, report);
    checkAwaited(task, graph, report);
  }
  const cycle = cycleIn(graph.dependencies, tasks);
  if (cycle) report.error('cycle', cycle.span, `these tasks wait for each other: ${cycle.path}`);
  checkReferences(target, own, report);
  if (target) reporting(report, () => graph.targets(knownText(target, own), target.span));

  const views = new Map(
    tasks.map((task) => [task.name.value, callView(survey.calleeOf(task, home)?.template, isLooped(task))]),
  );
  for (const task of tasks) {
    const name = task.name.value;
    const visible: Calls = {
      get: (other) => (graph.follows(name, other) ? views.get(other) : undefined),
      keys: () => graph.withAncestors(graph.dependencies.get(name) ?? []),
      whyHidden(other) {
        if (!views.has(other) || graph.follows(name, other)) return undefined;
        if (other === name)
          return { message: `task "${name}" can't read itself`, hint: 'only its hooks and later tasks can' };
        const hint = `add "${other}" to its "${usesDepends ? 'depends' : 'dependencies'}"`;
        return { message: `task "${name}" reads "${other}", but does not wait for it`, hint };
      },
    };
    checkCall(check, 'tasks', task, { ...own, tasks: over(visible, own.tasks) });
  }
  return { ...own, tasks: over(views, own.tasks) };
}

function checkStyle(task: Call, usesDepends: boolean, report: Report): void {
  const { name, dependencies, continueOn } = task;
  if ((usesDepends || dependencies?.length) && /^\d/.test(name.value)) {
    report.error('invalid-name', name.span, "in a dag with dependencies, a task's name can't start with a digit");
  }
  if (usesDepends && dependencies?.length) {
    const hint = `write depends: "${dependencies.join(' && ')}"`;
    report.error(
      'conflicting-fields',
      spanOf(task, 'dependencies'),
      'one dag can\'t use both "depends" and "dependencies"',
      hint,
    );
  }
  if (usesDepends && continueOn) {
    const hint = `have the next task depend on "${name.value} || ${name.value}.Failed"`;
    report.error(
      'conflicting-fields',
      spanOf(task, 'continueOn'),
      'a dag that uses "depends" can\'t use "continueOn"',
      hint,
    );
  }
}

function checkAwaited({ name, depends, dependencies = [] }: Call, graph: TaskGraph, report: Report): void {
  const require = (other: string, span: Span) => {
    if (!graph.tasks.has(other))
      report.error('unknown-task', span, `there is no task "${other}"`, didYouMean(other, graph.tasks.keys()));
  };
  for (const { value, span } of dependencies) require(value, span);
  const condition = graph.conditions.get(name.value);
  if (!depends || !condition) return;
  if (!('terms' in condition)) {
    report.error('depends', depends.spanOf(condition.start, condition.end), condition.message, condition.hint);
    return;
  }
  for (const { task, result, start, end } of condition.terms) {
    const span = depends.spanOf(start, end);
    const awaited = graph.tasks.get(task);
    require(task, span);
    if (awaited && !isLooped(awaited) && (result === 'AnySucceeded' || result === 'AllFailed')) {
      report.error('depends', span, `"${result}" is about the items of a loop, and "${task}" has none`);
    }
  }
}
