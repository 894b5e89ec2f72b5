// Follows an output to all that read it, through arguments, loops and the outputs of templates.
import { textsIn, type Text } from '../../manifests/index.ts';
import { callsOf, frameOf, hooksOf, isLooped } from '../model/template.ts';
import type { Caller } from '../model/workflow.ts';
import { expressionOfTag, expressionOfText } from '../references/expressions.ts';
import { tagsOf } from '../references/tags.ts';
import type { Call, Template } from '../schema/template.ts';
import { Code } from '../schema/texts.ts';
import { named } from '../schema/values.ts';
import { asJson, asText, memberOf, merge, sampleFor, type Sample } from './samples.ts';

type Wish = () => Sample;

interface Use {
  readonly wish: Wish;
  /** Ending a recursion comes before taking a branch. */
  readonly isUrgent: boolean;
}

/** The part of a long text that can say anything about a value in it. */
const NEARBY = 200;
const DEEPEST = 200;

export class Placeholders {
  readonly #templates: readonly Template[];
  readonly #calleeOf: (caller: Caller, owner: Template) => Template | undefined;
  /** By the name of the variable. An item's name starts with that of its call. */
  readonly #uses = new Map<Template, Map<string, Use[]>>();
  readonly #samples = new Map<readonly Use[], Sample>();
  #callers: Map<Template | undefined, (readonly [Template, Call])[]> | undefined;
  #depth = 0;

  constructor(templates: readonly Template[], calleeOf: (caller: Caller, owner: Template) => Template | undefined) {
    this.#templates = templates;
    this.#calleeOf = calleeOf;
  }

  /** For an output parameter or, with no name, the result. An entrypoint or a hook has no `site`. */
  textFor(callee: Template | undefined, site: readonly [Template, Call] | undefined, output?: string): string {
    const sample = merge(site && this.#wantedOf(...site, output), this.#wantedGlobally(callee, output));
    // The results of a loop are gathered as JSON.
    if (site && isLooped(site[1]) && output === undefined) return asJson(sample);
    return amongChoices(asText(sample), callee, output);
  }

  #wantedOf(owner: Template, call: Call, output?: string): Sample {
    const outputs = `${frameOf(owner)}.${call.name.value}.outputs`;
    const sample = this.#wanted(owner, output === undefined ? `${outputs}.result` : `${outputs}.parameters.${output}`);
    if (!isLooped(call)) return sample;
    const whole = memberOf(this.#wanted(owner, `${outputs}.parameters`), 0);
    return merge(memberOf(sample, 0), output === undefined ? undefined : memberOf(whole, output));
  }

  #wantedGlobally(callee: Template | undefined, output: string | undefined): Sample {
    const name = output === undefined ? undefined : named(callee?.outputs?.parameters, output)?.globalName;
    if (!name) return undefined;
    const wanted = (template: Template) => this.#wanted(template, `workflow.outputs.parameters.${name.value}`);
    return this.#templates.map(wanted).reduce(merge, undefined);
  }

  #wanted(template: Template, variable: string): Sample {
    const uses = this.#usesIn(template).get(variable);
    if (!uses || this.#depth > DEEPEST) return undefined;
    if (!this.#samples.has(uses)) {
      // A value that is handed round in a circle asks nothing of itself.
      this.#samples.set(uses, undefined);
      this.#depth++;
      const ordered = uses.toSorted((a, b) => Number(b.isUrgent) - Number(a.isUrgent));
      this.#samples.set(uses, ordered.map(({ wish }) => wish()).reduce(merge, undefined));
      this.#depth--;
    }
    return this.#samples.get(uses);
  }

  #usesIn(template: Template): ReadonlyMap<string, readonly Use[]> {
    const known = this.#uses.get(template);
    if (known) return known;
    const uses = new Map<string, Use[]>();
    this.#uses.set(template, uses);
    const add = (name: string, use: Use) => uses.get(name)?.push(use) ?? uses.set(name, [use]);
    const reader =
      (call?: Call) =>
      (decoded: unknown, whole: Wish = () => undefined, toHold = true) => {
        for (const text of textsIn(decoded)) {
          for (const [name, wish] of readsOf(text, whole, toHold)) {
            const field = /^item(?:\.(.+))?$/.exec(name);
            const [, key] = field ?? [];
            const use = { wish: key === undefined ? wish : () => new Map([[key, wish()]]), isUrgent: !toHold };
            add(field ? `${call?.name.value} item` : name, use);
          }
        }
      };
    const read = reader();
    const { steps: _, dag: __, outputs, activeDeadlineSeconds, timeout, retryStrategy, suspend, ...rest } = template;
    read([activeDeadlineSeconds, timeout, retryStrategy?.limit, retryStrategy?.backoff, suspend], () => 1);
    for (const { name, value, valueFrom } of outputs?.parameters ?? [])
      read([value, valueFrom], () => this.#wantedOfCallers(template, name.value));
    read(rest);
    for (const call of callsOf(template)) this.#readCall(template, call, reader(call));
    return uses;
  }

  #readCall(owner: Template, call: Call, read: (decoded: unknown, whole?: Wish, toHold?: boolean) => void): void {
    const toHold = !call.when || !this.#recurs(owner, call);
    read(call.when, () => toHold, toHold);
    read(call.withParam, () => [this.#wanted(owner, `${call.name.value} item`)]);
    read(call.withSequence, () => 1);
    read([call.withItems, call.inline]);
    for (const caller of [call, ...hooksOf(call).values()]) {
      const callee = this.#calleeOf(caller, owner);
      for (const { name, value } of caller.arguments?.parameters ?? []) {
        const choice = named(callee?.inputs?.parameters, name.value)?.enum?.[0];
        read(value, () => merge(callee && this.#wanted(callee, `inputs.parameters.${name.value}`), choice));
      }
    }
  }

  #wantedOfCallers(template: Template, output: string): Sample {
    if (!this.#callers) {
      this.#callers = new Map();
      for (const owner of this.#templates) {
        for (const call of callsOf(owner)) {
          const callee = this.#calleeOf(call, owner);
          if (!this.#callers.get(callee)?.push([owner, call])) this.#callers.set(callee, [[owner, call]]);
        }
      }
    }
    const wanted = (this.#callers.get(template) ?? []).map((site) => this.#wantedOf(...site, output));
    return wanted.reduce(merge, this.#wantedGlobally(template, output));
  }

  #recurs(owner: Template, call: Call): boolean {
    const reached = new Set([this.#calleeOf(call, owner)]);
    for (const template of reached) {
      if (template) for (const inner of callsOf(template)) reached.add(this.#calleeOf(inner, template));
    }
    return reached.has(owner);
  }
}

/** The variables that a text reads, and what it would like each to be. */
function readsOf(text: Text, whole: Wish, toHold: boolean): (readonly [string, Wish])[] {
  const wishAt = (source: string, { start, end }: { start: number; end: number }, outer: Wish): Wish => {
    const [before, after] = [source.slice(Math.max(0, start - NEARBY), start), source.slice(end, end + NEARBY)];
    return () => sampleFor({ before, after, whole: outer, toHold });
  };
  const tags = tagsOf(text);
  if (text instanceof Code && tags.length === 0)
    return expressionOfText(text).expression.reads.map((read) => [
      read.path.join('.'),
      wishAt(text.value, read, whole),
    ]);
  return tags.flatMap((tag) => {
    const isAlone = text.value.trim().length === tag.end - tag.start;
    // What stands around a tag in a script is none of ours to read. Only a `when` wants a truth value as a whole.
    const pasted: Wish = () => (isAlone || typeof whole() === 'boolean' ? wishAt(text.value, tag, whole)() : undefined);
    if (tag.kind === 'reference') return [[tag.name, pasted] as const];
    if (tag.kind === 'malformed') return [];
    return expressionOfTag(tag).expression.reads.map(
      (read) => [read.path.join('.'), wishAt(tag.source, read, pasted)] as const,
    );
  });
}

/** `text`, unless a suspend template offers choices for the output and it is none of them. */
function amongChoices(text: string, template: Template | undefined, output: string | undefined): string {
  if (!template?.suspend) return text;
  const parameters = [...(template.outputs?.parameters ?? []), ...(template.inputs?.parameters ?? [])];
  const choices = parameters.find((parameter) => parameter.name.value === output && parameter.enum)?.enum;
  return !choices || choices.includes(text) ? text : (choices[0] ?? text);
}
