// An exported Workflow holds the templates that it took from other resources.
import { mappingAt } from '../../dialect/explain/exported.ts';
import {
  entriesAt,
  itemsAt,
  Library,
  nodeAt,
  scalarAt,
  Text,
  type Node,
  type Resource,
} from '../../manifests/index.ts';

const STORED_NAME = /^(namespaced|cluster)\/([^/]+)\/[^/]+$/;
const stored = new WeakSet<Resource>();

export function isStored(resource: Resource): boolean {
  return stored.has(resource);
}

/** The library, and each template resource that an export's status holds and that the user didn't supply. */
export function withStoredTemplates(library: Library): Library {
  const supplied = new Set(library.resources.map(({ kind, name }) => `${kind.value}/${name?.value}`));
  const workflows = library.resources.filter(({ kind }) => kind.value === 'Workflow');
  const found = new Map<string, Resource>();
  for (const resource of workflows.flatMap(storedIn)) {
    const id = `${resource.kind.value}/${resource.name?.value}`;
    if (!supplied.has(id) && !found.has(id)) found.set(id, resource);
  }
  return new Library([...library.resources, ...found.values()]);
}

function storedIn(workflow: Resource): Resource[] {
  const status = nodeAt(workflow.node, 'status');
  const ref = nodeAt(workflow.node, 'spec', 'workflowTemplateRef');
  const whole = nodeAt(status, 'storedWorkflowTemplateSpec');
  const byScope = new Map<string, { place: Node; templates: Map<string | undefined, Node> }>();
  const add = (scope: string, template: Node) => {
    const { place, templates } = byScope.get(scope) ?? {
      place: template,
      templates: new Map<string | undefined, Node>(),
    };
    byScope.set(scope, { place, templates: templates.set(scalarAt(template, 'name'), template) });
  };
  for (const [key, template] of entriesAt(status, 'storedTemplates')) {
    const [, scope, name] = STORED_NAME.exec(key) ?? [];
    if (name) add(`${scope}/${name}`, template);
  }
  const home = `${scalarAt(ref, 'clusterScope') === 'true' ? 'cluster' : 'namespaced'}/${scalarAt(ref, 'name')}`;
  for (const template of ref ? itemsAt(whole, 'templates') : []) add(home, template);

  return [...byScope].map(([scope, { place, templates }]) => {
    // The stored spec is the workflow's own joined with the template's.
    const rest = entriesAt(scope === home ? whole : undefined).filter(([field]) => field !== 'workflowTemplateRef');
    const list: Node = { ...place, kind: 'sequence', items: [...templates.values()] };
    const resource = {
      ...workflow,
      kind: new Text(scope.startsWith('cluster/') ? 'ClusterWorkflowTemplate' : 'WorkflowTemplate', place),
      name: new Text(scope.slice(scope.indexOf('/') + 1), place),
      namespace: undefined,
      labels: new Map(),
      annotations: new Map(),
      node: mappingAt(place, [['spec', mappingAt(place, [...rest, ['templates', list]])]]),
    };
    stored.add(resource);
    return resource;
  });
}
