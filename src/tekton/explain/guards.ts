import type { Reason, Trace } from '../../dialect/explain/explanation.ts';
import { onOneLine, placeAt, quoted } from '../../dialect/explain/reasons.ts';
import { valued } from '../../dialect/explain/traces.ts';
import type { NodeRecord } from '../../kernel/index.ts';
import { spanOf } from '../../manifests/index.ts';
import { guardsHold, type PlainGuard } from '../../pod/index.ts';
import { childNoteOf, endingOf, SKIPPED, type TaskEnding } from '../journal.ts';
import type { BoundNode } from '../recall/bound-run.ts';
import { isFromStatus } from '../recall/recorded-definitions.ts';
import { CelGuard, type Guard } from '../schema/guards.ts';
import type { Tracer } from './traces.ts';

/** Each `when` of a pipeline task, with the values that the run recorded for it. */
export async function guardReasons({ node, site }: BoundNode, tracer: Tracer): Promise<Reason[]> {
  const ending = endingOf<TaskEnding>(node);
  const guards = ending?.guards ?? notedGuardsOf(node);
  // Tekton's first releases gave no reason, and skipped a task that has guards only by them.
  const decided = node.outcome?.phase === 'skipped' && (ending?.skipReason ?? SKIPPED.guard) === SKIPPED.guard;
  const reasons: Reason[] = [];
  for (const [index, guard] of guards.entries()) {
    const written = site?.task.when?.length === guards.length ? site.task.when[index] : undefined;
    const holds = await guardsHold([guard]).catch(() => undefined);
    const isOpen = !decided && /\$\(tasks\./.test(JSON.stringify(guard));
    reasons.push({
      kind: 'when',
      text: isOpen ? 'its "when" was never decided' : `its "when" ${verdictOn(guard, holds)}`,
      decisive: decided && holds === false,
      place: site && placeAt(written ? spanOfGuard(written) : spanOf(site.task, 'when')),
      values: site && written ? valuesIn(written, guard, site, tracer) : [],
    });
  }
  return reasons;
}

function notedGuardsOf(node: NodeRecord): readonly PlainGuard[] {
  const noted = node.kind === 'Matrix' ? node.children[0] : node;
  return childNoteOf(noted)?.guards ?? [];
}

function spanOfGuard(guard: Guard) {
  return guard instanceof CelGuard ? guard.cel.span : guard.input.span;
}

function verdictOn(guard: PlainGuard, holds: boolean | undefined): string {
  const verdict = holds === undefined ? "can't be evaluated" : holds ? 'held' : 'was false';
  if ('cel' in guard) return `${verdict}: ${onOneLine(guard.cel)}`;
  const relation = guard.values.includes(guard.input) ? 'is in' : 'is not in';
  return `${verdict}: ${quoted(guard.input)} ${relation} [${guard.values.slice(0, 20).map(quoted).join(', ')}]`;
}

function valuesIn(written: Guard, guard: PlainGuard, site: NonNullable<BoundNode['site']>, tracer: Tracer): Trace[] {
  const traces = tracer.references(written, site.owner, site.at);
  if (written instanceof CelGuard || 'cel' in guard) return traces;
  if (traces.length === 0 && isFromStatus(site.pipeline.call.definition)) {
    const likely = tracer.params(site.owner).filter(({ value }) => value === guard.input);
    return likely.map((trace) => ({ ...trace, name: `perhaps $(params.${trace.name})` }));
  }
  // The guard has a result's value even where the export lacks the TaskRun that wrote it.
  const isInput = ({ name }: Trace) => name === written.input.value && name !== guard.input;
  return traces.map((trace) => (isInput(trace) ? { ...trace, ...valued(guard.input) } : trace));
}
