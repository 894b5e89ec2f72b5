// Until v0.6, Tekton wrote its variables as `${inputs.params.NAME}`.
import type { Mapping, Node, Resource } from '../../manifests/index.ts';

/** What `$(inputs.params.NAME)` has that `$(params.NAME)` lacks. */
export const INPUTS_PREFIX = /(?<=\$\()inputs\.(?=params[.[])/g;

const OF_TASK = /\$\{((?:inputs\.params|(?:in|out)puts\.resources)\.[\w.-]+)\}/g;
const OF_PIPELINE = /\$\{(params\.[\w.-]+)\}/g;

/** What finds the resource's variables in braces, if its version had any. The first group is the variable. */
export function bracedVariables({ version, kind }: { version: string; kind: { value: string } }): RegExp | undefined {
  if (version !== 'v1alpha1') return undefined;
  // In a Task's script, `${params.x}` was never Tekton's, and may be JavaScript's.
  return kind.value === 'Pipeline' ? OF_PIPELINE : OF_TASK;
}

/** The resource with those variables in parentheses. Every character keeps its place. */
export function withoutBraces(resource: Resource): Resource {
  const braced = bracedVariables(resource);
  const { source, start, end } = resource.node;
  if (!braced || source.text.slice(start, end).search(braced) < 0) return resource;
  const inMapping = (mapping: Mapping): Mapping => ({
    ...mapping,
    entries: new Map([...mapping.entries].map(([name, entry]) => [name, { ...entry, value: inNode(entry.value) }])),
  });
  const inNode = (node: Node): Node => {
    if (node.kind === 'mapping') return inMapping(node);
    if (node.kind === 'sequence') return { ...node, items: node.items.map(inNode) };
    return { ...node, text: node.text.replace(braced, '$$($1)') };
  };
  return { ...resource, node: inMapping(resource.node) };
}
