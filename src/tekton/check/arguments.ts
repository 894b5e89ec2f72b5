// What a pipeline task hands its Task, judged by declarations and not by the values of one run.
import { byName } from '../../dialect/index.ts';
import { textsIn } from '../../manifests/index.ts';
import type { TaskSite } from '../bind/pipeline-task.ts';
import { isMatrixed } from '../schema/pipeline.ts';
import type { TaskSpec } from '../schema/task.ts';
import { matchesIn, resultsReadBy } from '../variables/match.ts';
import { partsOf, spanOfReference } from '../variables/parse.ts';

const FOREIGN_VARIABLE = /\$\([\w-]+\)/g;

/** `callee` is undefined if the Task isn't at hand. */
export function checkArguments(site: TaskSite, callee: TaskSpec | undefined): void {
  warnOfForeignVariables(site);
  checkGathering(site);
  if (!callee) return;
  checkOptionalWorkspaces(site, callee);
  checkEnums(site, callee);
}

/** Tekton's newest releases refuse these, where older ones passed them on as text. */
function warnOfForeignVariables({ task: { params, when, matrix }, at: { report } }: TaskSite): void {
  for (const text of textsIn([params, when, matrix])) {
    for (const { 0: written, index } of text.value.matchAll(FOREIGN_VARIABLE)) {
      const hint = "for a shell's variable write ${NAME}, since Tekton's webhook may refuse this";
      report.warning(
        'foreign-variable',
        text.spanOf(index, index + written.length),
        `${written} is none of Tekton's variables`,
        hint,
      );
    }
  }
}

/** In `params`, Tekton takes the results of a matrix only as a whole. */
function checkGathering({ pipeline, task, at }: TaskSite): void {
  for (const { names, selector, reference } of resultsReadBy(task.params)) {
    const producer = pipeline.facts.tasks.get(names[0] ?? '');
    if (!producer || !isMatrixed(producer) || selector === 'all') continue;
    const message = `task "${producer.name.value}" has a matrix, so its results can be passed on only all together`;
    at.report.error(
      'wrong-type',
      spanOfReference(reference),
      message,
      `write $(tasks.${names[0]}.results.${names[1]}[*])`,
    );
  }
}

function checkOptionalWorkspaces({ pipeline, task, at }: TaskSite, callee: TaskSpec): void {
  const { spec } = pipeline.call.definition;
  for (const { name, workspace } of task.workspaces ?? []) {
    const needed = byName(callee.workspaces).get(name.value);
    const { value, span } = workspace ?? name;
    if (!needed || needed.optional || !byName(spec.workspaces).get(value)?.optional) continue;
    at.report.add({
      // Without "workspace", Tekton objects only when a run leaves it unbound.
      severity: workspace ? 'error' : 'warning',
      code: 'conflict',
      span,
      message: `workspace "${value}" is optional, but task "${task.name.value}" can't do without it`,
    });
  }
}

/** Whatever a pipeline's param allows must be something that the task can take. */
function checkEnums({ pipeline, task, at }: TaskSite, callee: TaskSpec): void {
  const { spec } = pipeline.call.definition;
  for (const wanted of callee.params?.filter((param) => param.enum?.length) ?? []) {
    const given = byName(task.params).get(wanted.name.value)?.value;
    const [match] = given?.type === 'string' && partsOf(given.text).length === 1 ? matchesIn(given) : [];
    const source =
      match?.variable.pattern === 'params.NAME' ? byName(spec.params).get(match.names[0] ?? '') : undefined;
    if (source && match && !source.enum?.length && source.type === 'string') {
      const message = `param "${source.name.value}" has no enum, but it feeds one, and Tekton refuses to run that`;
      at.report.warning(
        'not-in-enum',
        spanOfReference(match.reference),
        message,
        "give it the Task's enum, or part of it",
      );
    }
    const stray = source?.enum?.find((choice) => !wanted.enum?.some(({ value }) => value === choice.value));
    if (!stray) continue;
    const message = `"${stray.value}" is not in the enum of param "${wanted.name.value}" of task "${task.name.value}"`;
    at.report.error('not-in-enum', stray.span, message);
  }
}
