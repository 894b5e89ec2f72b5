import { firstErrorIn, refuseUnsupported } from '../../dialect/index.ts';
import { DiagnosticError, mapTexts, parseDocuments, Report, Source, type Text } from '../../manifests/index.ts';
import { podPatchSchema, type PodPatch } from '../schema/pod.ts';
import { Literal } from '../schema/texts.ts';
import { splitRemovals, type Removal } from './patch-removals.ts';

interface ReadPatch {
  readonly removals: readonly Removal[];
  readonly additions: PodPatch;
}

/** Reads a `podSpecPatch` whose tags are filled in. What is wrong with it goes to `report`, placed in `written`. */
export function readPodPatch(text: string, written: Text, report: Report): ReadPatch | undefined {
  const inner = new Report();
  inner.target = report.target;
  const [node] = parseDocuments(new Source(written.span.source.name, `${text}\n`), inner);
  const { removals = [], rest: additions } = node ? splitRemovals(node, inner) : {};
  const patch = additions && podPatchSchema(additions, inner, '"podSpecPatch"');
  const place = ({ start, end }: { start: number; end: number }) =>
    text === written.value ? written.spanOf(start, end) : written.span;
  for (const { span, ...rest } of inner.diagnostics) {
    if (rest.severity === 'notice') report.notice(rest.code, place(span), rest.message);
    else report.add({ ...rest, span: place(span) });
  }
  return (
    patch && { removals, additions: mapTexts(patch, ({ value, span }) => new Literal(value, place(span))) as PodPatch }
  );
}

/** As `readPodPatch`, during a run. */
export function requirePodPatch(text: string, written: Text, onCluster: boolean): ReadPatch | undefined {
  const report = new Report();
  if (onCluster) report.target = 'cluster';
  const patch = readPodPatch(text, written, report);
  refuseUnsupported(patch, report);
  const fault = firstErrorIn(report);
  if (fault) throw new DiagnosticError(fault.code, written.span, `in "podSpecPatch": ${fault.message}`, fault.hint);
  return patch;
}
