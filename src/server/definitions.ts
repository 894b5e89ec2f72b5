// What routes and backends do alike with stored definitions.
import type { Definition, DefinitionBackend, DefinitionFilter, Page, PageRequest } from './backend.ts';
import { flagAt, objectAt, textAt } from './json.ts';
import { Refusal } from './refusal.ts';
import { matches } from './selectors.ts';

export function pageOfDefinitions(
  all: readonly Definition[],
  { labels = [] }: DefinitionFilter,
  { limit = Infinity, after = '' }: PageRequest = {},
): Page<Definition> {
  // A space sorts before all that a name can hold.
  const placeOf = ({ namespace, name }: Definition) => `${namespace} ${name}`;
  const start = Buffer.from(after, 'base64url').toString();
  const left = all
    .filter((each) => placeOf(each) > start && matches(labels, objectAt(objectAt(each.resource, 'metadata'), 'labels')))
    .sort((a, b) => (placeOf(a) < placeOf(b) ? -1 : 1));
  const last = left.length > limit ? left[limit - 1] : undefined;
  return { items: left.slice(0, limit), next: last && Buffer.from(placeOf(last)).toString('base64url') };
}

export async function suspendSchedule(
  definitions: DefinitionBackend,
  { namespace, name }: { readonly namespace: string; readonly name: string },
  suspend: boolean,
): Promise<Definition> {
  const { resource } = await definitions.get('CronWorkflow', namespace, name);
  const spec = { ...objectAt(resource, 'spec'), suspend };
  return definitions.update('CronWorkflow', namespace, name, { ...resource, spec });
}

/** The template whose parameters a schedule passes on. If it is missing, the check will say so. */
export async function baseOf(
  definitions: DefinitionBackend,
  { resource, namespace }: Definition,
): Promise<Definition | undefined> {
  const reference = objectAt(objectAt(objectAt(resource, 'spec'), 'workflowSpec'), 'workflowTemplateRef');
  if (!reference.name) return undefined;
  const kind = flagAt(reference, 'clusterScope') ? 'ClusterWorkflowTemplate' : 'WorkflowTemplate';
  return definitions.get(kind, namespace, textAt(reference, 'name')).catch((error: unknown) => {
    if (error instanceof Refusal) return undefined;
    throw error;
  });
}
