// Follows a value back through the table of variables, to the lines that made it.
import type { Trace } from '../../dialect/explain/explanation.ts';
import { linkTo, placeAt } from '../../dialect/explain/reasons.ts';
import { TraceLimit, valued } from '../../dialect/explain/traces.ts';
import { ifKnown } from '../../dialect/index.ts';
import type { NodeRecord } from '../../kernel/index.ts';
import { spanOf, Text, textsIn } from '../../manifests/index.ts';
import { describeLocation } from '../../pod/index.ts';
import { isLoop, lastAttemptOf, outputsOf, recorded } from '../model/journal.ts';
import { loopFieldOf } from '../model/template.ts';
import type { BoundNode, BoundRun } from '../recall/bound-run.ts';
import { itemIndexOf } from '../recall/export.ts';
import { isContent, shown, type Bindings } from '../references/bindings.ts';
import { expressionOfTag, expressionOfText } from '../references/expressions.ts';
import { lookUp, missingFrame, variableOf } from '../references/lookup.ts';
import { definitionOf } from '../references/parameters.ts';
import { nameOf, resolveString } from '../references/resolve.ts';
import { isPlain, spanOfTag, tagsOf, writtenTag, type Tag } from '../references/tags.ts';
import { inputDefinition } from '../run/values/inputs.ts';
import { Code } from '../schema/texts.ts';
import { named, type Parameter } from '../schema/values.ts';
import { makingOf } from './outputs.ts';

type Source = Omit<Trace, 'name' | 'value' | 'length'>;

/** Where a text is written: in the template of `bound`, and there in the call that made the node of `caller`. */
export interface Spot {
  readonly bound: BoundNode;
  readonly bindings: Bindings;
  readonly caller?: BoundNode;
}

/** What reads the clock or chance would not come out as it did. */
const UNREPEATABLE = /\b(?:now|ago|rand\w*|uuid\w*|shuffle|gen[A-Z]\w*|bcrypt|htpasswd|encryptAES|duration)\b/;

export function callSpot(caller: BoundNode): Spot {
  return { bound: caller.owner ?? caller, bindings: caller.supply.bindings, caller };
}

export class Tracer {
  readonly limit = new TraceLimit();
  readonly #boundRun: BoundRun;

  constructor(boundRun: BoundRun) {
    this.#boundRun = boundRun;
  }

  /** Each tag in what is written. `whole` is what it came to, where that was recorded. */
  tags(written: unknown, spot: Spot, whole?: string): Trace[] {
    const texts = textsIn(written);
    const tags = new Map(texts.flatMap(tagsOf).map((tag) => [writtenTag(tag), tag]));
    const codes = texts.filter((text) => text instanceof Code && isPlain(text));
    return [
      ...[...tags].flatMap(([name, tag]) => this.#tag(tag, spot, name === tag.text.value ? whole : undefined)),
      ...codes.flatMap((code) => this.#reads(expressionOfText(code).expression.reads, spot)),
    ];
  }

  inputs(bound: BoundNode): Trace[] {
    const { node, bindings, supply, callee } = bound;
    const values = node.parent ? bindings.inputs?.parameters : bindings.workflow?.parameters;
    const root = node.parent ? 'inputs' : 'workflow';
    const parameters = [...(values?.keys() ?? [])].map((name) => ({
      ...this.#variable(`${root}.parameters.${name}`, { bound, bindings }),
      name,
    }));
    const artifacts = (callee?.template.inputs?.artifacts ?? []).map((input): Trace => {
      const name = input.name.value;
      const argument = named(supply.values?.artifacts, name);
      const location = recorded(node, 'inputArtifacts')?.find((each) => each.name === name)?.location;
      const from = argument ? this.tags(argument, callSpot(bound)) : this.tags(input, { bound, bindings });
      const place = placeAt((argument ?? input).name.span);
      return {
        name,
        value: location && describeLocation(location),
        origin: 'argument',
        how: 'an artifact',
        place,
        from,
      };
    });
    return [...parameters, ...artifacts];
  }

  outputs({ node }: BoundNode): Trace[] {
    const { parameters = [], result } = outputsOf(node);
    const traces = parameters.map(({ name, value }) => ({
      name,
      ...valued(value),
      ...this.#output(node, name, value),
    }));
    return !result ? traces : [...traces, { name: 'result', ...valued(result), ...this.#output(node) }];
  }

  #tag(tag: Tag, spot: Spot, whole: string | undefined): Trace[] {
    return this.limit.within(() => {
      const name = writtenTag(tag);
      if (tag.kind === 'malformed') return [];
      if (tag.kind === 'expression') {
        const again = () => resolveString(new Text(name, spanOfTag(tag)), spot.bindings);
        const value = whole ?? (UNREPEATABLE.test(tag.source) ? undefined : ifKnown(again));
        const from = this.#reads(expressionOfTag(tag).expression.reads, spot);
        return [
          { name, ...valued(value), origin: 'expression', how: 'an expression', place: placeAt(spanOfTag(tag)), from },
        ];
      }
      const variable = ifKnown(() => nameOf(tag, spot.bindings)) ?? tag.name;
      // Out of its scope, such a name is another tool's.
      if (tag.shared && (!variableOf(variable) || missingFrame(spot.bindings, variable))) return [];
      const trace = this.#variable(variable, spot, whole);
      const inner = (tag.nested ?? []).flatMap((part) =>
        typeof part === 'string' ? [] : this.#tag(part, spot, undefined),
      );
      return [{ ...trace, name, from: [...trace.from, ...inner] }];
    });
  }

  /** An expression may read a member of a variable's value. */
  #reads(reads: readonly { readonly path: readonly string[] }[], spot: Spot): Trace[] {
    const names = reads.flatMap(({ path }) => {
      const prefixes = path.map((_, index) => path.slice(0, path.length - index).join('.'));
      const isSet = (name: string) => ifKnown(() => lookUp(spot.bindings, name)) !== undefined;
      return prefixes.find(isSet) ?? prefixes.find((name) => variableOf(name)) ?? [];
    });
    return [...new Set(names)].flatMap((name) => this.limit.within(() => [this.#variable(name, spot)]));
  }

  #variable(name: string, spot: Spot, whole?: string): Trace {
    const found = ifKnown(() => lookUp(spot.bindings, name));
    const isText = found !== undefined && isContent(found) && !name.endsWith('.duration');
    const value = isText ? shown(found) : found === null ? undefined : whole;
    return { name, ...valued(value), ...this.#sourceOf(name, value, spot) };
  }

  #sourceOf(name: string, value: string | undefined, { bound, caller, bindings }: Spot): Source {
    const { variable, call = '', member = '' } = variableOf(name) ?? {};
    if (!variable) return { origin: 'unknown', how: 'there is no such variable', from: [] };
    const { pattern, frame } = variable;
    if (pattern === 'inputs.parameters.<NAME>') return this.#input(member, value, bound);
    if (pattern === 'workflow.parameters.<NAME>' && member !== 'json')
      return this.#workflowParameter(member, value, bindings);
    if (pattern === 'workflow.outputs.parameters.<NAME>') return this.#global(member, value);
    if (frame === 'item') return this.#item(caller?.call ? caller : bound);
    if (frame !== 'steps' && frame !== 'tasks') return { origin: 'context', how: 'set by the run', from: [] };
    const producer =
      this.#boundRun.childNamed(bound.node, call) ?? (bound.owner && this.#boundRun.childNamed(bound.owner.node, call));
    if (!producer) return { origin: 'unknown', how: `"${call}" did not run`, from: [] };
    if (pattern.endsWith('.outputs.result')) return this.#output(producer);
    if (pattern.endsWith('.outputs.parameters.<NAME>')) return this.#output(producer, member, value);
    const origin = pattern.includes('.outputs.') ? 'output' : 'status';
    return {
      origin,
      how: `of "${call}"`,
      place: placeAt(this.#boundRun.of(producer).supply.span),
      node: linkTo(producer),
      from: [],
    };
  }

  #input(name: string, value: string | undefined, bound: BoundNode): Source {
    const { callee, supply, bindings, owner, call, hook } = bound;
    const input = named(callee?.template.inputs?.parameters, name);
    if (!input)
      return call?.inline && owner
        ? this.#input(name, value, owner)
        : { origin: 'unknown', how: 'its template is not at hand', from: [] };
    const argument = named(supply.values?.parameters, name);
    const text = ifKnown(() => inputDefinition(input, supply, bindings, this.#boundRun.config))?.text;
    if (argument && text && textsIn(argument).includes(text)) {
      const how = hook ? `given by the hook "${hook.name}"` : `given by "${call?.name.value}"`;
      return this.#written(argument, text, value, callSpot(bound), how);
    }
    if (!supply.values && named(this.#boundRun.workflow.parameters, name))
      return this.#workflowParameter(name, value, supply.bindings);
    const own = this.#written(input, text, value, { bound, bindings }, "the template's own value");
    return argument
      ? {
          ...own,
          how: `${own.how}, since the argument had no value`,
          from: [...own.from, ...this.tags(argument, callSpot(bound))],
        }
      : own;
  }

  #workflowParameter(name: string, value: string | undefined, bindings: Bindings): Source {
    const { workflow, config, run } = this.#boundRun;
    const parameter = named(workflow.parameters, name);
    const { root } = run.history;
    if (!parameter || !root) return { origin: 'unknown', how: 'the workflow has no such parameter', from: [] };
    const spot = { bound: this.#boundRun.of(root), bindings };
    return this.#written(
      parameter,
      definitionOf(parameter, bindings, config)?.text,
      value,
      spot,
      "the workflow's argument",
    );
  }

  /** `text` is the part of the parameter that the run went by. */
  #written(parameter: Parameter, text: Text | undefined, value: string | undefined, spot: Spot, how: string): Source {
    const ref = parameter.valueFrom?.configMapKeyRef;
    if (!text)
      return { origin: 'unknown', how: 'nothing gives it a value', place: placeAt(parameter.name.span), from: [] };
    if (text === parameter.name && ref) {
      const where = `key "${ref.key.value}" of ConfigMap "${ref.name.value}"`;
      return { origin: 'config', how: where, place: placeAt(ref.key.span), from: this.tags(ref, spot) };
    }
    const [place, from] = [placeAt(text.span), this.tags(text, spot, value)];
    if (place.line === undefined) return { origin: 'option', how: 'set on the command line', place, from };
    return text === parameter.value
      ? { origin: 'argument', how, place, from }
      : { origin: 'default', how: 'the default', place, from };
  }

  #item({ node, call }: BoundNode): Source {
    let item: NodeRecord = node;
    while (item.parent && !isLoop(item.parent)) item = item.parent;
    const loop = item.parent && this.#boundRun.of(item.parent);
    const written = loop?.call ?? call;
    const field = loopFieldOf(written);
    if (!loop || !written || !field) return { origin: 'item', how: 'an item of the loop', from: [] };
    const index = itemIndexOf(item) ?? 0;
    const own = field === 'withItems' ? written.withItems?.[index] : written[field];
    const place = placeAt(textsIn(own)[0]?.span ?? spanOf(written, field));
    return { origin: 'item', how: `item ${index} of its ${field}`, place, from: this.tags(own, callSpot(loop)) };
  }

  #global(name: string, value: string | undefined): Source {
    for (const node of [...this.#boundRun.run.history.nodes.values()].reverse()) {
      const { parameters } = outputsOf(node);
      const output = parameters?.find((each) => each.globalName === name && each.value === value);
      if (output) return this.#output(node, output.name, value);
    }
    return { origin: 'unknown', how: 'no step had set it', from: [] };
  }

  /** Without a name, its `result`. */
  #output(producer: NodeRecord, name?: string, value?: string): Source {
    const bound = this.#boundRun.of(lastAttemptOf(producer));
    const { how, span = bound.supply.span, origin = 'output', text } = makingOf(producer, bound, name, value);
    const from = text ? this.tags(text, { bound, bindings: this.#boundRun.inside(bound) }, value) : [];
    return { origin, how, place: placeAt(span), node: linkTo(producer), from };
  }
}
