import { posix } from 'node:path';
import { nonEmpty, planContainer, type PodFacts } from '../../dialect/index.ts';
import { ORIGIN } from '../../manifests/index.ts';
import type { ContainerPlan, EnvVar, Mount, PlacedFile } from '../../pod/index.ts';
import type { BoundContainer } from '../bind/steps.ts';
import { continuesOnError, type BoundTask } from '../bind/task.ts';
import {
  ARTIFACTS_OUTPUT,
  exitCodeFile,
  HOME_FOLDER,
  stepArtifactsFile,
  stepResultFile,
  STEPS_FOLDER,
  WORKSPACE_ROOT,
} from '../layout.ts';
import type { Sidecar } from '../schema/step.ts';
import { planGuard, resolverFor, type Parts, type PartsResolver } from '../variables/resolver.ts';
import { knownText } from '../variables/value.ts';
import { computeResourcesOf } from './compute-resources.ts';
import { planScript } from './script.ts';
import { internalMount, lastAtEachPath, SIDECAR_MOUNTS, STEP_MOUNTS, stored, workspaceMounts } from './volumes.ts';

/** What the containers of one pod are planned with. */
export interface PodSite {
  readonly task: BoundTask;
  readonly pod: PodFacts;
  readonly isolated: ReadonlySet<string>;
  /** What comes before a step's name in the label of its log lines. */
  readonly prefix: string;
}

export interface Planned {
  readonly container: ContainerPlan;
  readonly files: readonly PlacedFile[];
}

export function planSidecar(sidecar: BoundContainer<Sidecar>, site: PodSite): Planned {
  return planCommon(sidecar, resolverFor(sidecar.bindingsOf), SIDECAR_MOUNTS, site);
}

export function planStep(step: BoundTask['steps'][number], site: PodSite): Planned {
  const { spec, container: name } = step;
  const { call, bindings, steps } = site.task;
  const paths = new Set<string>();
  const resolve = notingPaths(resolverFor(step.bindingsOf), paths);
  const { container, files } = planCommon(step, resolve, STEP_MOUNTS, site);
  const [stdoutPath, stderrPath] = [spec.stdoutConfig, spec.stderrConfig].map(
    (stream) => stream?.path && resolve.value(stream.path),
  );

  const outputs = [...(step.results?.keys() ?? [])].map((result) => ({
    name: result,
    path: stepResultFile(name, result),
  }));
  if (paths.has(stepArtifactsFile(name))) outputs.push({ name: ARTIFACTS_OUTPUT, path: stepArtifactsFile(name) });
  // A step may read what earlier ones left under /tekton/steps, and write only to its own folder there.
  const sealed = steps.length > 1 ? [internalMount(STEPS_FOLDER, true)] : [];
  if (sealed.length > 0 && outputs.length > 0) sealed.push(internalMount(`${STEPS_FOLDER}/${name}`, false));

  const old = call.definition.resource.version === 'v1alpha1';
  const home: EnvVar[] = old ? [{ name: 'HOME', value: [HOME_FOLDER] }] : [];
  const env = call.settings.podTemplate?.env;
  const ofPod =
    env &&
    planContainer(
      { [ORIGIN]: spec[ORIGIN], image: spec.image, env },
      resolverFor(() => bindings),
      site.pod,
    );
  return {
    container: {
      ...container,
      keepDefaultCommand: true,
      workingDir: container.workingDir ?? (old ? WORKSPACE_ROOT : undefined),
      env: [...home, ...container.env, ...(ofPod?.env ?? [])].map(withMovableHome),
      mounts: [...container.mounts, ...sealed],
      guards: spec.when?.map((guard) => planGuard(guard, resolve)),
      timeoutMs: spec.timeout || undefined,
      continueOnError: continuesOnError(spec.onError, step.bindingsOf()),
      stdoutPath,
      stderrPath,
      exitCodeFiles:
        step.index < steps.length - 1 ? [name, step.index].map((folder) => stored(exitCodeFile(folder))) : undefined,
      outputs: nonEmpty(outputs),
    },
    files: [...files, ...[...new Set(outputs.map(({ path }) => posix.dirname(path)))].map(stored)],
  };
}

function planCommon(
  bound: BoundContainer<Sidecar>,
  resolve: PartsResolver,
  implicit: readonly Mount[],
  site: PodSite,
): Planned {
  const { spec, container: name } = bound;
  const common = planContainer(
    { ...spec, resources: computeResourcesOf(bound, site.task, resolve) },
    resolve,
    site.pod,
  );
  const script = spec.script && planScript(name, resolve.value(spec.script));
  const workspaces = workspaceMounts(site.task, bound, site.isolated);
  const mounts = lastAtEachPath([...implicit, ...workspaces, ...common.mounts]);
  return {
    container: { ...common, name, label: site.prefix + bound.name, command: script?.command ?? common.command, mounts },
    files: script ? [script.file] : [],
  };
}

/** Many Tasks spell this path out. Marked as one, it works on a runtime that can't mount, too. */
function withMovableHome(variable: EnvVar): EnvVar {
  const value = 'value' in variable && typeof variable.value !== 'string' ? knownText(variable.value) : undefined;
  return value === HOME_FOLDER ? { name: variable.name, value: [{ kind: 'path', path: value }] } : variable;
}

/** Adds to `paths` each path that a variable hands the step. */
function notingPaths(resolve: PartsResolver, paths: Set<string>): PartsResolver {
  const noted = (parts: Parts): Parts => {
    for (const part of parts) if (typeof part === 'object' && part.kind === 'path') paths.add(part.path);
    return parts;
  };
  return { ...resolve, value: (text) => noted(resolve.value(text)), values: (text) => resolve.values(text).map(noted) };
}
