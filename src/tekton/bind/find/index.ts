// From a reference to its definition: in the library, through a resolver, or by Pipelines-as-Code's annotations.
import { didYouMean, spanOf, type Resource, type Text } from '../../../manifests/index.ts';
import { GROUP, type Definition, type Kind, type SpecOf } from '../../definitions.ts';
import type { Ref } from '../../schema/ref.ts';
import type { TaskSpec } from '../../schema/task.ts';
import type { Bindings } from '../../variables/bindings.ts';
import { resolveString } from '../../variables/resolver.ts';
import type { Setup } from '../call.ts';
import { asWrittenIn, lookUpAnnotated } from './as-code.ts';
import { lookUpRemote } from './remote.ts';

/** The one place where a `taskRef`, a `pipelineRef` or a step's `ref` becomes a definition. */
export function lookUpRef<K extends Kind>(kind: K, ref: Ref, asker: Resource, at: Bindings, setup: Setup) {
  const pinned = setup.definitions.pinned.get(ref);
  // A Task and a ClusterTask have one spec.
  if (pinned) return setup.definitions.read(pinned, pinned.kind.value as K);
  if (ref.resolver ?? ref.bundle) return lookUpRemote(kind, ref, asker, at, setup);
  return ref.name && lookUp(kind, ref.name, asker, setup, (name) => resolveString(name, at));
}

export function lookUpTask(ref: Ref, asker: Resource, at: Bindings, setup: Setup): Definition<TaskSpec> | undefined {
  const kind = ref.kind?.value.toLowerCase() ?? 'task';
  if (kind === 'task' || kind === 'clustertask') {
    return lookUpRef(kind === 'task' ? 'Task' : 'ClusterTask', ref, asker, at, setup);
  }
  const hint = 'it can be "Task" or "ClusterTask"; a custom task needs "apiVersion" too';
  setup.report.error('invalid-value', spanOf(ref, 'kind'), `"kind" can't be "${ref.kind?.value}"`, hint);
  return undefined;
}

/** `resolve` gives the name's text, or undefined while it can't be known. */
export function lookUp<K extends Kind>(
  kind: K,
  written: Text,
  asker: Resource,
  setup: Setup,
  resolve: (name: Text) => string | undefined = String,
): Definition<SpecOf<K>> | undefined {
  const name = resolve(written);
  if (name === undefined) return undefined;
  const { definitions, report, run } = setup;
  const { library } = definitions;
  const namespace = asker.namespace ?? run?.resource.namespace;
  const annotated = lookUpAnnotated(kind, name, asker, setup);
  if (annotated?.found ?? (annotated?.isAwaited && run)) return annotated?.found;
  const found = library.find({ group: GROUP, kind, name, namespace }, asker, report);
  const definition = found && definitions.read(found, kind);
  if (found ?? annotated?.isAwaited) return annotated && definition ? asWrittenIn(definition, setup) : definition;
  const near = didYouMean(name, library.names(GROUP, kind));
  report.add({
    severity: run ? 'error' : 'warning',
    code: 'missing-definition',
    span: written.span,
    message: `${kind} "${name}" wasn't supplied`,
    hint:
      near === `did you mean "${name}"?`
        ? `there is one, but not in namespace "${namespace}"`
        : (near ?? 'pass its file too'),
  });
  return undefined;
}
