// Refuses at the door what a workflow plainly asks for and may not have. Its pods' plans are judged again.
import { refusalOf, type Power } from '../../engine/confinement.ts';
import {
  isScalar,
  parseDocuments,
  Report,
  Source,
  type Node,
  type Resource,
  type Span,
} from '../../manifests/index.ts';

export function refuseWithheld(resources: readonly Resource[], withheld: readonly Power[], report: Report): void {
  for (const [power, span] of resources.flatMap(({ node }) => usesIn(node))) {
    const { message, hint } = refusalOf(power);
    if (withheld.includes(power)) report.error('not-allowed', span, message, hint);
  }
}

function usesIn(root: Node): [Power, Span][] {
  const uses: [Power, Span][] = [];
  // An alias is the node that it names, and a map visits each key once.
  const fieldOf = new Map<Node, string>([[root, '']]);
  for (const [node, field] of fieldOf) {
    if (isScalar(node)) {
      if (field === 'podspecpatch') uses.push(...usesInPatch(node.text).map((power): [Power, Span] => [power, node]));
    } else if (node.kind === 'sequence') {
      for (const item of node.items) fieldOf.set(item, field);
    } else {
      for (const { key, value } of node.entries.values()) {
        const name = key.text.toLowerCase();
        if (field === 'volumes' && name === 'hostpath' && value.kind === 'mapping') uses.push(['host-path', key]);
        if (field === 'securitycontext' && name === 'privileged' && isScalar(value) && value.text === 'true')
          uses.push(['privileged', key]);
        fieldOf.set(value, name);
      }
    }
  }
  return uses;
}

/** A patch with tags in it may not be YAML until they are filled in. */
function usesInPatch(text: string): Power[] {
  const documents = parseDocuments(new Source('podSpecPatch', `${text}\n`), new Report());
  return documents.flatMap(usesIn).map(([power]) => power);
}
