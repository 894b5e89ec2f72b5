// What Argo refuses, or runs differently.
import { Report, spanOf, textsIn, type Library, type Span, type Text } from '../../manifests/index.ts';
import type { Document } from '../model/shelf.ts';
import { graphOf, type TaskGraph } from '../model/task-graph.ts';
import { callsOf, EXIT, hooksOf, isLooped } from '../model/template.ts';
import { isPlain, tagsOf, withStandIns } from '../references/tags.ts';
import type { Call, Dag, Template } from '../schema/template.ts';
import { Code } from '../schema/texts.ts';
import { named, type Parameter } from '../schema/values.ts';

const CONFIG_LABEL = 'workflows.argoproj.io/configmap-type';
const STRING_OR_COMMENT = /"(?:[^"\\]|\\.)*"?|'(?:[^'\\]|\\.)*'?|`[^`]*`|\/\/.*|\/\*[^]*?(?:\*\/|$)/g;

export function checkDocument(document: Document, library: Library, report: Report): void {
  const { spec, cron, resource } = document;
  const checkParameters = (parameters: readonly Parameter[] = []) => {
    for (const { valueFrom } of parameters) {
      const name = valueFrom?.configMapKeyRef?.name;
      const found = name && library.find({ group: '', kind: 'ConfigMap', name: name.value }, resource, new Report());
      if (!found || found.labels.get(CONFIG_LABEL)?.value === 'Parameter') continue;
      const message = `Argo reads no parameter from ConfigMap "${name.value}", which lacks its label`;
      report.warning('portable-config-label', name.span, message, `label it ${CONFIG_LABEL}: Parameter`);
    }
  };
  const checkTemplate = (template: Template) => {
    checkParameters(template.inputs?.parameters);
    checkSettings(template, report);
    if (template.dag) checkDag(template.dag, document, report);
    for (const call of callsOf(template)) {
      checkParameters(call.arguments?.parameters);
      checkCall(call, template, document, report);
      if (call.inline) checkTemplate(call.inline);
    }
  };
  for (const text of textsIn(cron ?? spec)) checkExpressions(text, report);
  checkParameters(spec.arguments?.parameters);
  for (const parameter of spec.arguments?.parameters ?? []) {
    if (!parameter.default || (parameter.value ?? parameter.valueFrom)) continue;
    const message = `Argo takes no "default" for a workflow's parameter, so "${parameter.name.value}" has no value`;
    report.warning('portable-parameter-default', spanOf(parameter, 'default'), message, 'write "value"');
  }
  const expression = spec.hooks?.get(EXIT)?.expression;
  if (expression) {
    const message = "Argo runs a workflow's exit hook whatever its expression says";
    report.warning('portable-exit-expression', expression.span, message, 'put a "when" on the steps inside it');
  }
  spec.templates?.forEach(checkTemplate);
}

function checkExpressions(text: Text, report: Report): void {
  const tags = tagsOf(text).flatMap((tag) =>
    tag.kind === 'expression' ? { source: tag.source, at: tag.start + '{{='.length } : [],
  );
  for (const { source, at } of text instanceof Code && tags.length === 0 ? [{ source: text.value, at: 0 }] : tags) {
    const code = source.replace(STRING_OR_COMMENT, (found) => ' '.repeat(found.length));
    const spansOf = (pattern: RegExp): Span[] =>
      Array.from(code.matchAll(pattern), ({ 0: found, index }) => text.spanOf(at + index, at + index + found.length));
    for (const span of spansOf(/(?<!\|)\|\s*sprig\s*\.\s*\w+/g))
      report.warning(
        'portable-sprig-pipe',
        span,
        "Argo can't pipe into a function of sprig",
        'write sprig.NAME(…), with the value among its arguments',
      );
    for (const span of /\bsort/.test(code) ? [] : spansOf(/(?<![\w.])(?:sprig\.)?(?:keys|values|toPairs)(?=\s*\()/g))
      report.warning('portable-map-order', span, 'in Argo, the order of this list is random', 'sort it');
  }
}

function checkSettings({ memoize, sidecars = [] }: Template, report: Report): void {
  if (memoize && !isCacheKey(withStandIns(memoize.key, () => 'x')))
    report.warning('portable-memoize-key', memoize.key.span, CACHE_KEY_RULE);
  for (const sidecar of sidecars.filter(({ readinessProbe }) => readinessProbe)) {
    const message = "Argo starts the main container without waiting for a sidecar's probe";
    report.warning(
      'portable-sidecar-readiness',
      spanOf(sidecar, 'readinessProbe'),
      message,
      'have the main container wait for the sidecar',
    );
  }
}

export const CACHE_KEY_RULE = "Argo takes only letters, digits and dashes in a cache's key, and no dash at its start";

export function isCacheKey(key: string): boolean {
  return /^[a-z\d][a-z\d-]*$/i.test(key);
}

function checkCall(call: Call, owner: Template, { spec, templates }: Document, report: Report): void {
  const { withItems, withParam, withSequence, inline } = call;
  checkArguments(call, report);
  if (withItems?.length === 0 && !(withParam ?? withSequence)) {
    const message = 'Argo runs a step with an empty "withItems" once, with no item';
    report.warning('portable-empty-items', spanOf(call, 'withItems'), message, 'write withParam: "[]"');
  }
  for (const { name } of inline?.inputs?.parameters ?? []) {
    if (!named(owner.inputs?.parameters, name.value)) continue;
    const message = `in Argo, this inline template gets the "${name.value}" of the template around it`;
    report.warning('portable-inline-input', name.span, message, 'rename one of them');
  }
  const isDaemon = (inline ?? templates.get(call.template?.value ?? ''))?.daemon;
  if (isDaemon && (owner.parallelism ?? spec.parallelism) === 1) {
    const message = 'Argo counts a daemon against "parallelism", so nothing can run beside it';
    report.warning('portable-daemon-parallelism', call.name.span, message, 'raise the limit');
  }
}

function checkArguments(call: Call, report: Report): void {
  for (const artifact of call.arguments?.artifacts ?? []) {
    if (!artifact.fromExpression) continue;
    const hint = 'choose it in the outputs of a steps or dag template, and pass that with "from"';
    report.warning(
      'portable-from-expression',
      artifact.fromExpression.span,
      'Argo refuses an argument with only "fromExpression"',
      hint,
    );
  }
}

function checkTask(task: Call, graph: TaskGraph, report: Report): void {
  if (isLooped(task) && hooksOf(task).has(EXIT)) {
    const message = 'Argo runs the exit hook of a looped task once more, after those of its items';
    report.warning('portable-loop-exit-hook', spanOf(task, task.onExit ? 'onExit' : 'hooks'), message);
  }
  const excused = graph.dependencies.get(task.name.value)?.find((other) => graph.tasks.get(other)?.continueOn);
  if (task.when && excused) {
    const message = `in Argo, skipping this task fails the DAG if "${excused}" failed, whatever its "continueOn" says`;
    report.warning('portable-continue-on', task.when.span, message);
  }
}

function checkDag(dag: Dag, { templates }: Document, report: Report): void {
  const graph = graphOf(dag);
  const setters = new Map<string, string>();
  for (const [name, task] of graph.tasks) {
    checkTask(task, graph, report);
    const { parameters = [], artifacts = [] } =
      (task.inline ?? templates.get(task.template?.value ?? ''))?.outputs ?? {};
    for (const { globalName } of [...parameters, ...artifacts]) {
      if (!globalName || !isPlain(globalName)) continue;
      const earlier = setters.get(globalName.value);
      setters.set(globalName.value, name);
      if (earlier === undefined || earlier === name || graph.follows(name, earlier)) continue;
      const message = `"${earlier}" sets the global "${globalName.value}" too; in Argo the task listed last wins, and here the one that ends last`;
      report.warning('portable-global-order', task.name.span, message, 'have this task depend on that one');
    }
  }
}
