import { hash } from 'node:crypto';
import { posix } from 'node:path';
import {
  byName,
  clusterClaim,
  nonEmpty,
  planVolumeSource,
  refuseUnsupported,
  type PodFacts,
} from '../../dialect/index.ts';
import { didYouMean, textsIn, type JsonObject, type Span, type Text } from '../../manifests/index.ts';
import type { VolumeSource } from '../../pod/index.ts';
import type { WorkspaceBinding } from '../schema/runs.ts';
import type { Bindings } from '../variables/bindings.ts';
import { resolverFor, resolveString } from '../variables/resolver.ts';
import { reportMissing, type Call, type Setup } from './call.ts';

/** The storage behind a workspace. */
export interface Storage {
  readonly subPath: string;
  /** Empty if it is no claim. */
  readonly claim: string;
  readonly written?: WorkspaceBinding;
  source(pod: PodFacts): VolumeSource;
}

export interface GivenWorkspace {
  readonly span: Span;
  /** Undefined where that depends on the run. */
  readonly bound?: boolean;
  /** As the run wrote it, which may be in terms of params and results. */
  readonly written?: WorkspaceBinding;
  storage?(at: Bindings): Storage | undefined;
}

export type GivenWorkspaces = ReadonlyMap<string, GivenWorkspace>;

export function folderWorkspace(span: Span, path: string): GivenWorkspace {
  return { span, bound: true, storage: () => ({ subPath: '', claim: '', source: () => ({ kind: 'host', path }) }) };
}

/** A claim that lasts for the run. */
export function freshWorkspace(
  span: Span,
  name: string,
  runUid: string,
  prefix = 'pvc',
): Required<Omit<GivenWorkspace, 'written'>> {
  const claim = `${prefix}-${hash('sha256', `${name}/${runUid}`).slice(0, 10)}`;
  const source = (): VolumeSource => ({ kind: 'claim', claim, scope: 'run' });
  return { span, bound: true, storage: () => ({ subPath: '', claim, source }) };
}

export function writtenWorkspace(written: WorkspaceBinding, runUid: string, setup: Setup): GivenWorkspace {
  const { name, subPath, volumeClaimTemplate: template, persistentVolumeClaim: claim } = written;
  if (setup.run) refuseUnsupported(written, setup.report);
  const storage = (at: Bindings): Storage | undefined => {
    const resolve = resolverFor(() => at);
    for (const text of textsIn(setup.options.onCluster ? written : { ...written, volumeClaimTemplate: undefined }))
      resolveString(text, at);
    const fresh = template && freshWorkspace(name.span, name.value, runUid, template.metadata?.name?.value).storage(at);
    const whole = fresh
      ? {
          ...fresh,
          source: (pod: PodFacts) => ({
            ...fresh.source(pod),
            cluster: pod.onCluster ? clusterClaim(fresh.claim, template, resolve) : undefined,
          }),
        }
      : {
          claim: claim ? resolve.string(claim.claimName) : '',
          source: (pod: PodFacts) => planVolumeSource(written, resolve, pod),
        };
    return { ...whole, written, subPath: subPath ? resolve.string(subPath) : '' };
  };
  return { span: name.span, bound: true, written, storage };
}

/** A pipeline's workspace as one of its tasks gets it. */
export function narrowed(given: GivenWorkspace, span: Span, subPath: Text | undefined, at: Bindings): GivenWorkspace {
  const below = (subPath && resolveString(subPath, at)) ?? '';
  const whole = given.storage?.(at);
  const storage = whole && {
    ...whole,
    subPath: whole.subPath && below ? posix.join(whole.subPath, below) : whole.subPath || below,
  };
  return { span, bound: given.bound, storage: () => storage };
}

interface Declaration {
  readonly name: Text;
  readonly optional?: boolean;
}

/** Every workspace that the callee sees: those that it declares, and those that reach it without. */
export function bindWorkspaces(
  call: Call<{ readonly workspaces?: readonly Declaration[] }> & { readonly workspaces: GivenWorkspaces },
  setup: Setup,
): Map<string, GivenWorkspace> {
  const { caller, definition } = call;
  const all = new Map(call.workspaces);
  for (const { name, optional } of definition.spec.workspaces ?? []) {
    const given = all.get(name.value);
    if (!given) all.set(name.value, { span: name.span, bound: optional ? caller && false : true });
    if (optional || !caller || (given && given.bound !== false)) continue;
    if (given) {
      const message = `${caller.name} needs workspace "${name.value}", but is handed an optional one that is not bound`;
      setup.report.error(
        'missing-argument',
        given.span,
        message,
        'bind it in the run or with -w, or make both optional',
      );
    } else
      reportMissing(caller, `a binding for workspace "${name.value}"`, 'workspaces', `-w ${name.value}=FOLDER`, setup);
  }
  return all;
}

/** A Task that is referred to takes only the workspaces that it declares. */
export function reportUndeclared(
  declarations: readonly Declaration[] | undefined,
  given: GivenWorkspaces,
  setup: Setup,
): void {
  const declared = byName(declarations);
  for (const [name, { span, bound }] of given) {
    if (declared.has(name) || bound === false) continue;
    setup.report.error('unknown-name', span, `the Task has no workspace "${name}"`, didYouMean(name, declared.keys()));
  }
}

/** The `workspaces` of a run that a pipeline makes on a cluster. `sourceOf` writes one that is no claim. */
export function workspacesAsJson(
  given: GivenWorkspaces,
  at: Bindings,
  sourceOf: (written: WorkspaceBinding) => JsonObject,
): JsonObject[] | undefined {
  const bindings = [...given].flatMap(([name, workspace]) => {
    const storage = workspace.storage?.(at);
    if (!storage) return [];
    const { claim, written, subPath } = storage;
    const source = claim ? { persistentVolumeClaim: { claimName: claim } } : written && sourceOf(written);
    return { ...source, name, subPath: subPath || undefined };
  });
  return nonEmpty(bindings);
}
