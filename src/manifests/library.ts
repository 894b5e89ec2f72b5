import { isDeepStrictEqual } from 'node:util';
import type { Report } from './diagnostics.ts';
import { toJson } from './nodes.ts';
import type { Resource } from './resource.ts';
import { placeOf } from './source.ts';

export interface ResourceQuery {
  readonly group: string;
  readonly kind: string;
  readonly name: string;
  /** Left out, the namespace of the resource that asks. */
  readonly namespace?: string;
}

interface Choice {
  readonly found?: Resource;
  /** One that is as near, and differs. */
  readonly rival?: Resource;
}

/** Everything that the user supplied, standing in for a cluster's stored objects. */
export class Library {
  /** In the order given. */
  readonly resources: readonly Resource[];
  readonly #byKind = new Map<string, Map<string, Resource[]>>();
  /** By query, so that many references to many namesakes compare them once. */
  readonly #choosers = new Map<string, (file: string) => Choice>();

  constructor(resources: readonly Resource[]) {
    this.resources = resources;
    for (const resource of resources) {
      if (!resource.name) continue;
      const kind = `${resource.group}/${resource.kind.value}`;
      const byName = this.#byKind.get(kind) ?? new Map<string, Resource[]>();
      this.#byKind.set(kind, byName);
      append(byName, resource.name.value, resource);
    }
  }

  /**
   * A resource that names no namespace lives in every one. Of namesakes, the one in the asker's namespace wins, then
   * the one in its file. Equally near ones that differ are an error, since the order of files must not decide.
   */
  find(query: ResourceQuery, asker: Resource, report: Report): Resource | undefined {
    const namespace = query.namespace ?? asker.namespace;
    const namesakes = this.#byKind.get(`${query.group}/${query.kind}`)?.get(query.name);
    if (!namesakes) return undefined;
    const key = JSON.stringify([query.group, query.kind, query.name, namespace]);
    const choose = this.#choosers.get(key) ?? chooserAmong(namesakes, namespace);
    if (namesakes.length > 1) this.#choosers.set(key, choose);
    const { found, rival } = choose(asker.node.source.name);
    if (found && rival) {
      const message = `${query.kind} "${query.name}" is defined twice, differently`;
      const hint = `the other is at ${placeOf(found.node)}`;
      report.error('duplicate-resource', rival.name?.span ?? rival.node, message, hint);
    }
    return found;
  }

  names(group: string, kind: string): Iterable<string> {
    return this.#byKind.get(`${group}/${kind}`)?.keys() ?? [];
  }
}

/** Gives the choice for an asker in each file. */
function chooserAmong(namesakes: readonly Resource[], namespace: string | undefined): (file: string) => Choice {
  const own = namesakes.filter((resource) => resource.namespace === namespace);
  const visible =
    own.length > 0 ? own : namesakes.filter((resource) => namespace === undefined || resource.namespace === undefined);
  const byFile = new Map<string, Resource[]>();
  for (const resource of visible) append(byFile, resource.node.source.name, resource);
  const choices = new Map<readonly Resource[], Choice>();
  return (file) => {
    const nearest = byFile.get(file) ?? visible;
    const choice = choices.get(nearest) ?? choiceOf(nearest);
    choices.set(nearest, choice);
    return choice;
  };
}

function choiceOf([found, ...others]: readonly Resource[]): Choice {
  const written = found && others.length > 0 ? toJson(found.node) : undefined;
  return { found, rival: others.find((other) => !isDeepStrictEqual(toJson(other.node), written)) };
}

function append(groups: Map<string, Resource[]>, key: string, resource: Resource): void {
  const group = groups.get(key);
  if (group) group.push(resource);
  else groups.set(key, [resource]);
}
