import { isDeepStrictEqual } from 'node:util';
import { DIALECTS } from '../../engine/dialects.ts';
import type { KubeClient, KubeObject } from '../../kubernetes/index.ts';
import { Library, Report, type Diagnostic, type JsonObject, type Resource } from '../../manifests/index.ts';
import { errorMessage } from '../../system/index.ts';
import { isObject, valueAt } from '../../tekton/conversion/json.ts';
import { isAboutMissing } from '../input/faults.ts';
import { inputOf, Lookups, resourceOf } from '../input/lookups.ts';
import { describeDiagnostic } from './describe.ts';
import type { AdmissionRequest, Log, Verdict } from './review.ts';

const RUNS = new Set(['TaskRun', 'PipelineRun', 'Workflow']);
/** What cancels, stops or holds a run or a schedule, whatever else is wrong with it. */
const CONTROLS = new Set(['status', 'statusMessage', 'suspend', 'shutdown']);
const MOST_SHOWN = 10;
const LOOKUP_MS = 5000;

/**
 * Refuses what is wrong in itself. What is wrong only together with other objects refuses a run, which would start with
 * them at once; of a definition it is a warning, since those may be the next to be applied.
 */
export async function validate(request: AdmissionRequest, client: KubeClient, log: Log): Promise<Verdict> {
  const { object, oldObject } = request;
  if (oldObject && isDeepStrictEqual(uncontrolled(object), uncontrolled(oldObject))) return { allowed: true };
  const kind = object.kind as string;
  if (oldObject && RUNS.has(kind) && hasStarted(oldObject)) {
    return { allowed: true, warnings: [`this ${kind} has started, and goes on with the spec that it started with`] };
  }
  const reading = new Report();
  const input = inputOf(object as unknown as KubeObject);
  const resource = resourceOf(input, reading);
  const alone = [...reading.diagnostics, ...(resource ? await check(new Library([resource]), resource) : [])];
  const say = (found: readonly Diagnostic[]) => {
    const lines = found
      .slice(0, MOST_SHOWN)
      .map((each) => (resource ? describeDiagnostic(each, resource) : each.message));
    return found.length > MOST_SHOWN ? [...lines, `and ${found.length - MOST_SHOWN} more`] : lines;
  };
  const isError = ({ severity }: Diagnostic) => severity === 'error';

  let found = alone;
  if (resource && !alone.some(isError) && alone.some(isAboutMissing)) {
    found = await checkInCluster(input, resource, request.namespace ?? '', client).catch((error: unknown) => {
      log.warn({ error: errorMessage(error) }, 'what a resource refers to could not be read');
      return alone.filter((each) => !isAboutMissing(each));
    });
  }
  const refusals = found === alone || RUNS.has(kind) ? say(found.filter(isError)) : [];
  if (refusals.length === 0) return { allowed: true, warnings: say(found) };
  return {
    allowed: false,
    status: { code: 400, message: (refusals.length > 1 ? ['', ...refusals] : refusals).join('\n') },
  };
}

function uncontrolled({ spec }: JsonObject): unknown {
  return isObject(spec) ? Object.fromEntries(Object.entries(spec).filter(([field]) => !CONTROLS.has(field))) : spec;
}

function hasStarted(run: JsonObject): boolean {
  return Boolean(valueAt(run, ['status', 'startTime']) ?? valueAt(run, ['status', 'startedAt']));
}

/** As `windlass lint` does. Nothing remote is fetched. */
async function check(library: Library, { group }: Resource): Promise<Diagnostic[]> {
  const report = new Report();
  report.target = 'controller';
  const dialect = await DIALECTS.get(group)?.();
  (await dialect?.open(library, { keepUnresolved: false, onCluster: true }, report))?.check();
  return report.diagnostics.filter(({ severity }) => severity !== 'notice');
}

async function checkInCluster(input: JsonObject, resource: Resource, namespace: string, client: KubeClient) {
  // A template may refer to itself, and means this version.
  const self = [`${resource.kind.value}/${namespace}/${resource.name?.value}`, input] as const;
  const lookups = new Lookups({ namespace, systemNamespace: namespace, controller: client, account: client }, [self]);
  for (const signal = AbortSignal.timeout(LOOKUP_MS); ; await lookups.fetchWanted(new Report(), signal)) {
    const found = await check(lookups.forDialect(resource), resource);
    // What is merely doubtful in another object was told when that was applied.
    const concerns = ({ span, severity }: Diagnostic) =>
      severity === 'error' || span.source.name === resource.node.source.name;
    if (lookups.wanted.size === 0) return found.filter(concerns);
  }
}
