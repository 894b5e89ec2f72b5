import type { RunIdentity } from '../../dialect/index.ts';
import type { History, NamedValue, NodeRecord } from '../../kernel/index.ts';
import { DiagnosticError, type Span } from '../../manifests/index.ts';
import type { ConfigSource } from '../../pod/index.ts';
import { GLOBAL_PARAMETER, recorded } from '../model/journal.ts';
import { metadataOf } from '../model/metadata.ts';
import type { Workflow } from '../model/workflow.ts';
import { NOTHING, type Bindings, type Content, type Frames, type Named } from '../references/bindings.ts';
import { definitionOf } from '../references/parameters.ts';
import { resolveContent } from '../references/resolve.ts';

/** The values that were recorded and, for what is declared and wasn't, what it comes to. That may throw a fault. */
export function recordedOrElse<T>(
  values: readonly NamedValue[] | undefined,
  declared: ReadonlyMap<string, T>,
  compute: (declaration: T) => Content | undefined,
): Named<Content> {
  const known = new Map<string, Content | undefined>(values?.map(({ name, value }) => [name, value]));
  return {
    keys: () => new Set([...declared.keys(), ...known.keys()]),
    get(name) {
      const declaration = declared.get(name);
      if (known.has(name) || declaration === undefined) return known.get(name);
      // So that a circle ends.
      known.set(name, undefined);
      let value: Content | undefined;
      try {
        return (value = compute(declaration));
      } finally {
        if (value === undefined) known.delete(name);
        else known.set(name, value);
      }
    },
  };
}

export function workflowBindings(workflow: Workflow, identity: RunIdentity, root: NodeRecord, config: ConfigSource) {
  const { spec } = workflow;
  const declared = new Map(workflow.parameters.map((parameter) => [parameter.name.value, parameter]));
  const metadata = (field: 'labels' | 'annotations') =>
    recordedOrElse(recorded(root, field), new Map(metadataOf(workflow)[field]), (text) =>
      resolveContent(text, bindings),
    );
  const bindings: Bindings = {
    workflow: {
      name: identity.name,
      namespace: identity.namespace,
      uid: identity.uid,
      createdAt: identity.createdAt,
      entrypoint: spec.entrypoint?.value ?? '',
      serviceAccountName: spec.serviceAccountName?.value ?? 'default',
      priority: spec.priority?.toString(),
      parameters: recordedOrElse(recorded(root, 'parameters'), declared, (parameter) =>
        definitionOf(parameter, bindings, config)?.compute(),
      ),
      labels: metadata('labels'),
      annotations: metadata('annotations'),
    },
  };
  return bindings;
}

/** The journal has the globals that a node could read. An export has only their last values. */
export function globalsSeenBy({ facts }: NodeRecord, { shared }: History): Frames['globals'] {
  const snapshot = facts?.get('globals') as { duration: string; values: [string, unknown][] } | undefined;
  const values = snapshot ? new Map(snapshot.values) : shared;
  const get = (name: string) => {
    const value = values.get(GLOBAL_PARAMETER + name);
    return typeof value === 'string' ? value : null;
  };
  const keys = () =>
    [...values.keys()]
      .filter((name) => name.startsWith(GLOBAL_PARAMETER))
      .map((name) => name.slice(GLOBAL_PARAMETER.length));
  return { parameters: { get, keys }, artifacts: NOTHING, duration: snapshot?.duration ?? '' };
}

/** For a loop whose items aren't known. With no frame at all, `{{item}}` would pass as another tool's text. */
export function unknownItem(span: Span): Frames['item'] {
  const fail = (): never => {
    throw new DiagnosticError('unrecorded-input', span, "the loop's items were never recorded");
  };
  return {
    get whole() {
      return fail();
    },
    fields: { get: fail, keys: () => [] },
  };
}
