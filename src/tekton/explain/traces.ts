// Follows a value back through the table of variables, to the lines that made it.
import type { Trace } from '../../dialect/explain/explanation.ts';
import { UNRECORDED_NOTE } from '../../dialect/explain/inquiry.ts';
import { linkTo, placeAt } from '../../dialect/explain/reasons.ts';
import { TraceLimit, valued } from '../../dialect/explain/traces.ts';
import { byName } from '../../dialect/index.ts';
import type { NodeRecord } from '../../kernel/index.ts';
import { spanOf, Text, textsIn, type Span } from '../../manifests/index.ts';
import type { GivenParam } from '../bind/call.ts';
import { endingOf } from '../journal.ts';
import type { BoundNode, BoundRun } from '../recall/bound-run.ts';
import { shown, valueOfReference } from '../recall/values.ts';
import type { Bindings } from '../variables/bindings.ts';
import { isParam, matchesIn, type Match } from '../variables/match.ts';
import { spanOfReference } from '../variables/parse.ts';
import { textOfData } from '../variables/value.ts';

type Source = Omit<Trace, 'name' | 'value' | 'length'>;

export class Tracer {
  readonly limit = new TraceLimit();
  /** The tasks whose results were wanted, and are not in the export. */
  readonly unrecorded = new Set<string>();
  readonly #boundRun: BoundRun;
  readonly #underway = new Set<object>();

  constructor(boundRun: BoundRun) {
    this.#boundRun = boundRun;
  }

  /** Each reference in something that is written in this node's definition. */
  references(written: unknown, bound: BoundNode, at: Bindings): Trace[] {
    const distinct = new Map(matchesIn(written).map((match) => [match.reference.body, match]));
    return [...distinct.values()].flatMap((match) =>
      this.limit.within(() => [
        {
          name: `$(${match.reference.body})`,
          ...valued(valueOfReference(match.reference, at)),
          ...this.#sourceOf(match, bound),
        },
      ]),
    );
  }

  params(bound: BoundNode): Trace[] {
    const { call, bindings } = bound.task ?? bound.pipeline ?? {};
    if (!call || !bindings) return [];
    const { spec, inline } = call.definition;
    // An inline spec also sees the params around it, of which only those that it reads matter.
    const read = inline && bound.task ? matchesIn(spec).filter(isParam) : [];
    const names = [...byName(spec.params).keys(), ...call.params.keys(), ...read.map(({ names: [name = ''] }) => name)];
    return [...new Set(names)].map((name) => ({
      name,
      ...valued(shown(bindings.params.get(name), bindings)),
      ...this.#param(name, bound),
    }));
  }

  /** For a task whose Task isn't at hand. */
  given(name: string, given: GivenParam, site: NonNullable<BoundNode['site']>): Trace {
    return { name, ...valued(shown(given.value(site.at), site.at)), ...this.#given(name, given, site) };
  }

  results(bound: BoundNode): Trace[] {
    return (endingOf(bound.node)?.results ?? []).map(({ name, value }) => ({
      name,
      ...valued(textOfData(value)),
      ...this.#result(name, bound.node),
    }));
  }

  #sourceOf(match: Match, bound: BoundNode): Source {
    const { variable, names } = match;
    const [first = '', second = ''] = names;
    if (isParam(match)) return this.#param(first, bound);
    const about = variable.about.replace(/^./, (letter) => letter.toLowerCase());
    if (!/^(?:tasks|finally)\./.test(variable.pattern)) return { origin: 'context', how: 'set by the run', from: [] };
    if (variable.pattern === 'tasks.status') return { origin: 'status', how: about.replaceAll('`', ''), from: [] };
    const producer = (bound.pipeline ? bound : bound.site?.owner)?.node.children.find(({ name }) => name === first);
    if (!producer) return { origin: 'unknown', how: `task "${first}" did not run`, from: [] };
    if (producer.notes?.has(UNRECORDED_NOTE)) this.unrecorded.add(first);
    if (variable.needs === 'result') return this.#result(second, producer);
    const place = this.#boundRun.of(producer).site?.task.name.span;
    return {
      origin: 'status',
      how: `of task "${first}"`,
      place: place && placeAt(place),
      node: linkTo(producer),
      from: [],
    };
  }

  #param(name: string, bound: BoundNode): Source {
    const { call, bindings } = bound.task ?? bound.pipeline ?? {};
    const given = call?.params.get(name);
    const spec = byName(call?.definition.spec.params).get(name);
    const sources: Source[] = [];
    if (given) sources.push(this.#given(name, given, bound.site, bound));
    if (bound.site && call?.outer?.params.get(name)) sources.push(this.#param(name, bound.site.owner));
    if (spec?.default && bindings) {
      const from = this.#unlessCircular(spec, () => this.references(spec.default, bound, bindings));
      sources.push({ origin: 'default', how: 'the default', place: placeAt(spanOf(spec, 'default')), from });
    }
    const [source = { origin: 'unknown', how: 'nothing gives it a value', from: [] }, ...under] = sources;
    // Objects merge by key; any other value hides those after it.
    const merged = spec?.type === 'object' ? under.map((other) => ({ name: 'its other keys', ...other })) : [];
    return { ...source, from: [...source.from, ...merged] };
  }

  /** A run's own params have no `site`, and are evaluated in the `callee`. */
  #given(name: string, given: GivenParam, site: BoundNode['site'], callee?: BoundNode): Source {
    const place = placeAt(given.span);
    const own = (callee?.task ?? callee?.pipeline)?.bindings;
    const from = this.#unlessCircular(given, () => {
      if (site) return this.references(given.written, site.owner, site.at);
      return callee && own ? this.references(given.written, callee, own) : [];
    });
    if (site?.combination?.has(name)) return { origin: 'item', how: "a value of the task's matrix", place, from };
    if (site) return { origin: 'argument', how: `given by task "${site.task.name.value}"`, place, from };
    if (place.line === undefined) return { origin: 'option', how: 'set on the command line', place, from };
    return { origin: 'argument', how: 'given to the run', place, from };
  }

  #result(name: string, producer: NodeRecord): Source {
    const { task, pipeline, site } = this.#boundRun.of(producer);
    const node = linkTo(producer);
    if (pipeline) {
      const result = byName(pipeline.call.definition.spec.results).get(name);
      const at: Bindings = { ...pipeline.bindings, section: 'results' };
      const from = this.references(result?.value, this.#boundRun.of(producer), at);
      return {
        origin: 'output',
        how: "the pipeline's result",
        place: result && placeAt(spanOf(result, 'value')),
        from,
      };
    }
    const source = (how: string, span: Span | undefined, origin: Source['origin'] = 'output') => {
      return { origin, how, place: span && placeAt(span), node, from: [] };
    };
    const place = site?.task.name.span;
    if (producer.notes?.has(UNRECORDED_NOTE)) return source(`a result of task "${producer.name}"`, place);
    if (!endingOf(producer)?.results?.some((result) => result.name === name)) {
      const why = producer.outcome?.phase === 'skipped' ? 'was skipped' : 'did not write it';
      return source(`task "${producer.name}" ${why}`, place, 'unknown');
    }
    if (producer.kind === 'Matrix') return source(`gathered from the matrix of "${producer.name}"`, place);
    const spec = byName(task?.call.definition.spec.results).get(name);
    const writer = task && writerOf(name, spec?.value, task.steps);
    return writer
      ? source(`written by step "${writer.name}" of "${node.path}"`, writer.span)
      : source(`written by "${node.path}"`, spec?.name.span ?? place);
  }

  #unlessCircular(subject: object, trace: () => Trace[]): Trace[] {
    if (this.#underway.has(subject)) return [];
    this.#underway.add(subject);
    const traces = trace();
    this.#underway.delete(subject);
    return traces;
  }
}

/** The last step that names the result's file. An exported Task has the path in place of the variable. */
function writerOf(result: string, value: Text | undefined, steps: NonNullable<BoundNode['task']>['steps']) {
  const [step, own = result] = matchesIn(value)[0]?.names ?? [];
  for (const { name, spec } of steps.toReversed()) {
    if (step !== undefined && step !== name) continue;
    const match = matchesIn(spec).find(
      ({ variable, names }) => /results\.NAME\.path/.test(variable.pattern) && names[0] === own,
    );
    if (match) return { name, span: spanOfReference(match.reference) };
    const path = `/tekton/results/${result}`;
    const text = textsIn(spec).find((each) => each.value.includes(path));
    if (text) return { name, span: text.spanOf(text.value.indexOf(path), text.value.indexOf(path) + path.length) };
  }
  return undefined;
}
