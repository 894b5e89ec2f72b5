import { discardWithRun, nonEmpty } from '../../../dialect/index.ts';
import type { Scope } from '../../../kernel/index.ts';
import type { Text } from '../../../manifests/index.ts';
import type { Archive, ArtifactLocation, ArtifactOutput, PodResult } from '../../../pod/index.ts';
import type { Artifact, Outputs } from '../../model/journal.ts';
import { MAIN } from '../../model/template.ts';
import { resolveString } from '../../references/resolve.ts';
import type { ArtifactSpec } from '../../schema/artifact.ts';
import type { Activation } from '../context.ts';
import { archiveOf } from '../storage/artifacts.ts';
import { locationOf } from '../storage/locations.ts';
import { defaultLocation, inRepository } from '../storage/repository.ts';
import { outputParameter } from '../values/outputs.ts';

export interface DeclaredArtifact {
  readonly container: string;
  readonly output: ArtifactOutput;
  readonly artifact: Artifact;
}

export interface DeclaredOutputs {
  readonly files: readonly { readonly name: string; readonly path: string; readonly hasDefault: boolean }[];
  readonly artifacts: readonly DeclaredArtifact[];
}

const EXTENSIONS = { tar: '.tgz', zip: '.zip', none: '' };

/** What to collect from the pod, and where its artifacts go. */
export function declareOutputs(scope: Scope, activation: Activation): DeclaredOutputs {
  const { run, template, bindings } = activation;
  const { spec: workflow } = run.workflow;
  const string = (text: Text | undefined) => text && resolveString(text, bindings);
  const declare = (spec: ArtifactSpec): DeclaredArtifact => {
    const [name, path, archive] = [resolveString(spec.name, bindings), string(spec.path), archiveOf(spec)];
    const packed = archive ?? { kind: 'tar' };
    const own = locationOf(spec, bindings);
    const isPlaced = own !== undefined && !('key' in own && own.key === '');
    const location = isPlaced
      ? inRepository(own, activation)
      : ownedByRun(defaultLocation(scope, activation, name + EXTENSIONS[packed.kind], own), packed);
    const strategy = spec.artifactGC?.strategy || workflow.artifactGC?.strategy;
    const isNamedByUser = isPlaced || template.archiveLocation || run.repository?.keyFormat;
    const isScratch = location.kind === 'repository' && !isNamedByUser && !run.workflow.memoizes;
    const gc = strategy === 'Never' ? undefined : strategy || (isScratch ? 'OnWorkflowDeletion' : undefined);
    return {
      container: MAIN,
      output: { name, path, to: location, archive: packed, optional: spec.optional },
      artifact: { name, location, archive, path, globalName: string(spec.globalName), gc },
    };
  };
  const declareLog = (container: string): DeclaredArtifact => {
    const [name, location] = [`${container}-logs`, defaultLocation(scope, activation, `${container}.log`)];
    const strategy = workflow.artifactGC?.strategy;
    const gc = strategy === 'Never' || strategy === '' ? undefined : strategy;
    return { container, output: { name, to: location, archive: { kind: 'none' } }, artifact: { name, location, gc } };
  };
  const archivesLogs = run.repository?.archiveLogs || (template.archiveLocation?.archiveLogs ?? workflow.archiveLogs);
  const logged = archivesLogs
    ? (template.containerSet?.containers?.map(({ name }) => resolveString(name, bindings)) ?? [MAIN])
    : [];
  return {
    files: (template.outputs?.parameters ?? []).flatMap(({ name, valueFrom }) =>
      valueFrom?.path
        ? {
            name: name.value,
            path: resolveString(valueFrom.path, bindings),
            hasDefault: valueFrom.default !== undefined,
          }
        : [],
    ),
    artifacts: [...(template.outputs?.artifacts ?? []).map(declare), ...logged.map(declareLog)],
  };
}

/** Under a key that windlass chose, a folder of objects is the artifact's alone. */
function ownedByRun(location: ArtifactLocation, archive: Archive): ArtifactLocation {
  const mayBeFolder = archive.kind === 'none' && location.kind !== 'repository' && 'key' in location;
  return mayBeFolder ? { ...location, ownsFolder: true } : location;
}

/** `missing` is the first output parameter that has neither a file nor a default. */
export function collectOutputs(
  scope: Scope,
  { template, bindings }: Activation,
  declared: DeclaredOutputs,
  pod: PodResult,
) {
  const main = pod.containers.find(({ name }) => name === MAIN);
  const specs = template.outputs?.parameters ?? [];
  const parameters = specs.map((spec) =>
    outputParameter(spec, trimmed(main?.outputs?.find(({ name }) => name === spec.name.value)?.value), bindings),
  );
  const artifacts = declared.artifacts.flatMap(({ container, output, artifact }): Artifact | [] => {
    const maker = pod.containers.find(({ name }) => name === container);
    const { location } = maker?.artifacts?.find(({ name }) => name === output.name) ?? {};
    if (!location) return [];
    if (!maker?.mocked) return artifact;
    // Nothing was saved, so whatever is at the artifact's address isn't this run's to delete.
    return {
      ...artifact,
      location,
      archive: location.kind === 'raw' ? { kind: 'none' } : artifact.archive,
      gc: undefined,
    };
  });
  for (const { gc, location } of artifacts) if (gc === 'OnWorkflowDeletion') discardWithRun(scope, location);
  const outputs: Outputs = {
    parameters: specs.length > 0 ? parameters.filter((parameter) => parameter !== undefined) : undefined,
    artifacts: nonEmpty(artifacts),
    result: trimmed(main?.stdout),
    exitCode: main?.exitCode?.toString(),
  };
  const name = specs[parameters.indexOf(undefined)]?.name;
  return { outputs, missing: name && { name, path: declared.files.find((file) => file.name === name.value)?.path } };
}

function trimmed(text: string | undefined): string | undefined {
  return text?.endsWith('\n') ? text.slice(0, -1) : text;
}
