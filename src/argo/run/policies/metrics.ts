// The `metrics` of a workflow or template. They steer nothing, so they are not journalled and their faults fail no node.
import type { Metric, MetricSink, Scope } from '../../../kernel/index.ts';
import { DiagnosticError, placeOf, spanOf, type Text } from '../../../manifests/index.ts';
import { phaseOf, type NodeOutcome } from '../../model/journal.ts';
import { produced, type Bindings, type Content } from '../../references/bindings.ts';
import { resolveString } from '../../references/resolve.ts';
import { refusalBy } from '../../references/when.ts';
import type { Template } from '../../schema/template.ts';
import type { Run } from '../context.ts';
import { liveGlobals } from '../values/globals.ts';

type Written = NonNullable<NonNullable<Template['metrics']>['prometheus']>[number];

/** Shows the realtime gauges while `body` runs, and records every metric when it has ended. */
export function measured(
  scope: Scope,
  run: Run,
  { metrics }: Pick<Template, 'metrics'>,
  bindings: Bindings,
  body: () => Promise<NodeOutcome>,
): Promise<NodeOutcome> {
  const { metrics: sink } = scope;
  const all = metrics?.prometheus;
  if (!sink || !all) return body();
  const globalsAt = liveGlobals(scope, run, bindings, all);
  const seen = (outcome?: NodeOutcome): Bindings => {
    const now = Date.now();
    const status = outcome ? phaseOf(outcome) : 'Running';
    const metric = frameOf(status, (now - scope.record.startedAt) / 1000, outcome);
    return { ...(globalsAt?.(now) ?? bindings), outcome: bindings.outcome ?? { status }, metric };
  };
  const measure = async () => {
    const stops: (() => void)[] = [];
    await forEachDue(
      all.filter(({ gauge }) => gauge?.realtime),
      seen(),
      sink,
      ({ value }, metric) => stops.push(sink.follow(metric, () => numberIn(value, seen()))),
    );
    const outcome = await body();
    for (const stop of stops) stop();
    const atTheEnd = seen(outcome);
    await forEachDue(all, atTheEnd, sink, ({ value }, metric) => sink.record(metric, numberIn(value, atTheEnd)));
    return outcome;
  };
  return measure();
}

function frameOf(status: string, seconds: number, outcome: NodeOutcome | undefined): Map<string, Content> {
  const { parameters = [], result, exitCode = '' } = outcome?.result.outputs ?? {};
  return new Map([
    ['status', status],
    ['duration', seconds.toFixed(6)],
    ['exitCode', exitCode],
    ...(result === undefined ? [] : [['outputs.result', produced(result)] as const]),
    ...parameters.map(({ name, value }) => [`outputs.parameters.${name}`, produced(value)] as const),
  ]);
}

async function forEachDue(
  all: readonly Written[],
  bindings: Bindings,
  sink: MetricSink,
  emit: (measure: { readonly value: Text }, metric: Metric) => unknown,
): Promise<void> {
  for (const written of all) {
    const { when, gauge, counter, histogram } = written;
    try {
      const measure = gauge ?? counter ?? histogram;
      if (!measure) throw new DiagnosticError('missing-field', spanOf(written), 'it is no gauge, counter or histogram');
      if (when && (await refusalBy(when, resolveString(when, bindings))) !== null) continue;
      emit(measure, metricOf(written, bindings));
    } catch (caught) {
      if (!(caught instanceof DiagnosticError)) throw caught;
      sink.fault(`${placeOf(caught.diagnostic.span)}: metric "${written.name.value}": ${caught.message}`);
    }
  }
}

function metricOf({ name, help, labels = [], gauge, counter, histogram }: Written, bindings: Bindings): Metric {
  const string = (text: Text | undefined) => (text ? resolveString(text, bindings) : '');
  const described = {
    name: string(name),
    help: string(help),
    labels: labels.map(({ key, value }) => ({ name: string(key), value: string(value) })),
  };
  if (gauge) return { ...described, kind: 'gauge', operation: (!gauge.realtime && gauge.operation) || 'Set' };
  if (counter) return { ...described, kind: 'counter' };
  return { ...described, kind: 'histogram', buckets: histogram?.buckets?.map((each) => numberIn(each, bindings)) };
}

function numberIn(text: Text, bindings: Bindings): number {
  const written = resolveString(text, bindings).trim();
  const value = Number(written);
  if (written !== '' && Number.isFinite(value)) return value;
  throw new DiagnosticError('wrong-type', text.span, `"${written.slice(0, 80)}" is not a number`);
}
