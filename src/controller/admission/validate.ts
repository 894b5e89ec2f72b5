import { isDeepStrictEqual } from 'node:util';
import type { KubeClient, KubeObject } from '../../kubernetes/index.ts';
import {
  isObject,
  Library,
  Report,
  valueAt,
  type Diagnostic,
  type JsonObject,
  type Resource,
} from '../../manifests/index.ts';
import { isRunKind } from '../../server/kinds.ts';
import { errorMessage } from '../../system/index.ts';
import { checkOnCluster } from '../input/check.ts';
import { isAboutMissing } from '../input/faults.ts';
import { Lookups } from '../input/lookups.ts';
import { inputOf, resourceOf } from '../input/objects.ts';
import { describeDiagnostic, pathTo } from './describe.ts';
import type { AdmissionRequest, Log, Verdict } from './review.ts';

/** What cancels, stops or holds a run or a schedule, whatever else is wrong with it. */
const CONTROLS = new Set(['status', 'statusMessage', 'suspend', 'shutdown']);
const MOST_SHOWN = 10;
const LOOKUP_MS = 5000;

/**
 * Refuses what is wrong in itself. What is wrong only together with other objects refuses a run, which would start with
 * them at once; of a definition it is a warning, since those may be the next to be applied. With no
 * `client`, a resource is judged by itself.
 */
export async function validate(request: AdmissionRequest, client: KubeClient | undefined, log: Log): Promise<Verdict> {
  const { object, oldObject, namespace = '' } = request;
  if (oldObject && isDeepStrictEqual(object.spec, oldObject.spec)) return { allowed: true };
  const reading = new Report();
  const input = inputOf(object as unknown as KubeObject);
  const resource = resourceOf(input, reading);
  if (!resource) return { allowed: true };
  const isRun = isRunKind(resource.kind.value);
  const alone = [...reading.diagnostics, ...(await check(new Library([resource]), resource))];

  const isEdit = !oldObject || !isDeepStrictEqual(uncontrolled(object), uncontrolled(oldObject));
  if (!isEdit || (oldObject && isRun && isUnderWay(oldObject))) {
    // A misspelt request would otherwise pass for one that was made.
    const isInControl = ({ span }: Diagnostic) => CONTROLS.has(pathTo(resource.node, span.start).replace('spec.', ''));
    const warnings = isEdit ? [`this ${resource.kind.value} goes on with the spec that it started with`] : [];
    return refusal(alone.filter(isInControl), resource) ?? { allowed: true, warnings };
  }

  const refused = refusal(alone, resource);
  if (refused) return refused;
  let found = alone.filter((each) => !isAboutMissing(each));
  if (client && alone.some(isAboutMissing)) {
    found = await checkInCluster(input, resource, namespace, client).catch((error: unknown) => {
      log.warn({ error: errorMessage(error) }, 'what a resource refers to could not be read');
      return found;
    });
  }
  return refusal(isRun ? found : [], resource) ?? { allowed: true, warnings: linesOf(found, resource) };
}

const isError = ({ severity }: Diagnostic) => severity === 'error';

function refusal(found: readonly Diagnostic[], resource: Resource): Verdict | undefined {
  const lines = linesOf(found.filter(isError), resource);
  const message = (lines.length > 1 ? ['', ...lines] : lines).join('\n');
  return lines.length > 0 ? { allowed: false, status: { code: 400, message } } : undefined;
}

function linesOf(found: readonly Diagnostic[], resource: Resource): string[] {
  const lines = found.slice(0, MOST_SHOWN).map((each) => describeDiagnostic(each, resource));
  return found.length > MOST_SHOWN ? [...lines, `and ${found.length - MOST_SHOWN} more`] : lines;
}

function uncontrolled({ spec }: JsonObject): unknown {
  return isObject(spec) ? Object.fromEntries(Object.entries(spec).filter(([field]) => !CONTROLS.has(field))) : spec;
}

function isUnderWay({ status }: JsonObject): boolean {
  const has = (...fields: string[]) => fields.some((field) => valueAt(status, field));
  return has('startTime', 'startedAt') && !has('completionTime', 'finishedAt');
}

async function check(library: Library, resource: Resource): Promise<Diagnostic[]> {
  const { report } = await checkOnCluster(library, resource);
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
