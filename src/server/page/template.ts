// Reads what a form needs from a stored definition. In a cluster nobody may have checked it, so nothing is refused.
import { DiagnosticError, isList, isObject, type Json, type JsonObject } from '../../manifests/index.ts';
import type { Definition } from '../backend.ts';
import { ORIGIN_LABELS } from './run-head.ts';
import type { Parameter, Schedule, Template } from './wire.ts';

const object = (value: Json | undefined): JsonObject => (isObject(value) ? value : {});
const list = (value: Json | undefined) => (isList(value) ? value : []);
const text = (value: Json | undefined) =>
  typeof value === 'string' ? value : value === null ? undefined : (JSON.stringify(value) as string | undefined);

/** `base` is the template that the definition refers to. */
export function templateOf(definition: Definition, base?: Definition): Template {
  const { kind, namespace, name, resource } = definition;
  const specs = [base ?? [], definition].flat().map(specOf);
  const annotations = object(object(resource.metadata).annotations);
  const written = specs.flatMap((spec) => list(spec.params ?? object(spec.arguments).parameters)).map(object);
  const byName = new Map<Json | undefined, JsonObject>();
  for (const each of written) byName.set(each.name, { ...byName.get(each.name), ...each });
  const entrypoints = [
    ...specs.toReversed().map(({ entrypoint }) => entrypoint),
    ...specs.flatMap(({ templates }) => list(templates).map((template) => object(template).name)),
  ];
  return {
    kind,
    namespace,
    name,
    description: text(specOf(definition).description ?? annotations['workflows.argoproj.io/description']),
    parameters: [...byName.values()].map(parameterOf),
    entrypoints: [...new Set(entrypoints.flatMap((each) => text(each) ?? []))],
    selector: `${ORIGIN_LABELS.get(kind)}=${name}`,
  };
}

function specOf({ resource }: Definition): JsonObject {
  const spec = object(resource.spec);
  return object(spec.workflowSpec ?? spec);
}

function parameterOf(written: JsonObject): Parameter {
  const suggested = written.value ?? written.default;
  const isTektons = written.value === undefined;
  const inferred = isList(suggested) ? 'array' : isObject(suggested ?? written.properties) ? 'object' : undefined;
  const type = written.type ?? (isTektons ? inferred : undefined);
  return {
    name: text(written.name) ?? '',
    required: text(suggested) === undefined && !written.valueFrom,
    default: text(suggested),
    choices: written.enum ? list(written.enum).flatMap((choice) => text(choice) ?? []) : undefined,
    description: text(written.description),
    type: type === 'array' || type === 'object' ? type : undefined,
  };
}

export async function scheduleOf({ name, resource }: Definition): Promise<Schedule> {
  const [spec, status] = [object(resource.spec), object(resource.status)];
  const lastAt = Date.parse(text(status.lastScheduledTime) ?? '') || undefined;
  const written = {
    expressions: [spec.schedule, ...list(spec.schedules)].flatMap((each) => text(each) || []),
    timezone: text(spec.timezone),
    suspended: spec.suspend === true,
    lastAt,
    problem: text(
      list(status.conditions)
        .map(object)
        .find((each) => each.status === 'True')?.message,
    ),
  };
  if (status.phase === 'Stopped') return { ...written, problem: 'stopped by its stopStrategy' };
  try {
    const { readCronRules } = await import('../../argo/cron/rules.ts');
    const now = Date.now();
    const times = (await readCronRules(name, spec)).schedules.flatMap((schedule) => {
      // An interval counts from the last time.
      const due = lastAt && schedule.next(lastAt);
      return (due && due > now ? due : schedule.next(now)) ?? [];
    });
    return { ...written, nextAt: times.length > 0 ? Math.min(...times) : undefined };
  } catch (error) {
    if (error instanceof DiagnosticError) return { ...written, problem: error.message };
    throw error;
  }
}
