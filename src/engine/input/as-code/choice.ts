// Which of a folder's runs start, and whether they can.
import { baseNameOf, isScalar, nodeAt, type Node, type Report, type Resource } from '../../../manifests/index.ts';
import { fillingOf, type Filling } from './filled.ts';

export function isPipelineRun({ kind }: Resource): boolean {
  return kind.value === 'PipelineRun';
}

/** The runs that the event starts. If it passes over some, a notice says which, and if all, an error. */
export function startedBy(
  { event, values, passedOver }: Filling,
  runs: readonly Resource[],
  report: Report,
): Resource[] {
  const started = runs.filter((run) => !isPipelineRun(run) || !passedOver.has(baseNameOf(run)));
  const [first] = started.length > 0 ? started : runs;
  if (!first || passedOver.size === 0) return started;
  const occasion = `a ${event} ${event === 'pull_request' ? 'into' : 'on'} ${values.get('target_branch') ?? 'any branch'}`;
  const others = [...passedOver].slice(0, 12).map(([name, why]) => `not ${name}: ${why}`);
  const hint = [...others, 'choose with --name, --event or -p target_branch=BRANCH'].join('\n');
  const span = (first.name ?? first.generateName ?? first.kind).span;
  if (started.length > 0)
    report.notice('chosen-by-event', span, `${occasion} starts ${started.map(baseNameOf).join(', ')}`, hint);
  else report.error('nothing-to-run', span, `${occasion} starts none of the PipelineRuns`, hint);
  return started;
}

/** Reports the first use of each placeholder without a value in these runs, or in what they refer to by name. */
export function refuseUnfilled(runs: readonly Resource[], all: readonly Resource[], report: Report): void {
  const { unfilled = [] } = fillingOf(all) ?? {};
  const reached = new Set(unfilled.length > 0 ? runs : []);
  for (const { node } of reached) {
    const names = new Set(namesReferredToIn(node));
    for (const other of all) if (!other.kind.value.endsWith('Run') && names.has(baseNameOf(other))) reached.add(other);
  }
  const told = new Set<string>();
  for (const { name, why, span, at } of unfilled) {
    const holdsIt = ({ node }: Resource) => node.source === at.source && node.start <= at.start && at.start < node.end;
    if (told.has(name) || ![...reached].some(holdsIt)) continue;
    told.add(name);
    const option = /^[\w.-]+$/.test(name) ? `${name}=VALUE` : `'${name.replaceAll("'", String.raw`'\''`)}=VALUE'`;
    report.error('unfilled-placeholder', span, `{{ ${name} }} has no value: ${why}`, `pass -p ${option}`);
  }
}

function namesReferredToIn(node: Node): string[] {
  if (isScalar(node)) return [];
  if (node.kind === 'sequence') return node.items.flatMap(namesReferredToIn);
  return [...node.entries].flatMap(([field, { value }]) => {
    const name = /^(?:taskRef|pipelineRef|ref)$/.test(field) ? nodeAt(value, 'name') : undefined;
    return name?.kind === 'string' ? name.text : namesReferredToIn(value);
  });
}
