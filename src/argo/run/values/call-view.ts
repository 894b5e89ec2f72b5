import { hostname } from 'node:os';
import { formatTime, ifKnown } from '../../../dialect/index.ts';
import { phaseOf, type Gathered } from '../../model/journal.ts';
import { compact, objectOf } from '../../model/raw-json.ts';
import type { Callee } from '../../model/workflow.ts';
import { produced, type Bindings, type CallView, type Content, type Named } from '../../references/bindings.ts';
import { resolveString } from '../../references/resolve.ts';
import { named } from '../../schema/values.ts';
import type { Ended } from '../context.ts';

const HOST_NAME = hostname();

/** What is known of a call: `ended` is left out while it runs, and `status` too if it never did. */
export interface CallState {
  readonly id: string;
  readonly status?: string;
  readonly ended?: Ended;
  readonly callee?: Callee;
}

/** Any output that the call didn't produce is absent, unless its template gives a default. */
export function viewOf({ id, status, ended, callee }: CallState, { workflow }: Bindings): CallView {
  const { outputs, gathered, ip } = ended?.result ?? {};
  const declared = callee?.template.outputs;
  const defaultOf = (name: string): Content | null => {
    const text = named(declared?.parameters, name)?.valueFrom?.default;
    return (text && ifKnown(() => resolveString(text, { workflow }))) ?? null;
  };
  const parameterOf = (name: string): Content | null => {
    const value = gathered ? listOf(name, gathered) : outputs?.parameters?.find((each) => each.name === name)?.value;
    return value === undefined ? defaultOf(name) : produced(value);
  };
  const artifactOf = (name: string) => outputs?.artifacts?.find((each) => each.name === name) ?? null;
  const isOver = ended !== undefined && ip === undefined;
  return {
    id,
    status: isOver ? phaseOf(ended) : ended ? 'Running' : (status ?? null),
    startedAt: ended ? formatTime(ended.startedAt) : null,
    finishedAt: isOver ? formatTime(ended.finishedAt) : null,
    hostNodeName: ended?.result.host ?? HOST_NAME,
    isEmptyLoop: ended?.result.empty,
    get ip() {
      return ended?.result.ip ?? null;
    },
    exitCode: outputs?.exitCode ?? null,
    get result() {
      const result = gathered
        ? `[${gathered.results.map((each) => compact(each) ?? JSON.stringify(each)).join()}]`
        : outputs?.result;
      return result === undefined ? null : produced(result);
    },
    get gatheredParameters() {
      return gathered ? produced(`[${gathered.parameters.map(mapOf).join()}]`) : null;
    },
    parameters: outputsNamed(declared?.parameters, outputs?.parameters, parameterOf, callee !== undefined),
    artifacts: outputsNamed(declared?.artifacts, outputs?.artifacts, artifactOf, callee !== undefined),
  };
}

/** If the template isn't known, because its name is computed, any output may be asked for. */
function outputsNamed<T>(
  declared: readonly { readonly name: { readonly value: string } }[] = [],
  made: readonly { readonly name: string }[] = [],
  valueOf: (name: string) => T,
  isKnown: boolean,
): Named<T> {
  const names = new Set([...declared.map(({ name }) => name.value), ...made.map(({ name }) => name)]);
  const values = new Map<string, T>();
  return {
    keys: () => names,
    get(name) {
      if (!values.has(name) && (names.has(name) || !isKnown)) values.set(name, valueOf(name));
      return values.get(name);
    },
  };
}

function mapOf(parameters: Gathered['parameters'][number]): string {
  return objectOf(parameters.map(({ name, value }) => [name, JSON.stringify(value)]));
}

/** A list of strings, unless every value is a JSON list or map. */
function listOf(name: string, { parameters }: Gathered): string {
  const values = parameters.flatMap((item) => item.find((parameter) => parameter.name === name)?.value ?? []);
  const structures = values.map((value) => (/^\s*[[{]/.test(value) ? compact(value) : undefined));
  return structures.includes(undefined) ? JSON.stringify(values) : `[${structures.join()}]`;
}
