// Where Tekton puts things in a step's file system. Scripts hard-code these paths.
export const WORKSPACE_ROOT = '/workspace';
export const TEKTON_ROOT = '/tekton';
export const HOME_FOLDER = '/tekton/home';
export const CREDENTIALS_FOLDER = '/tekton/creds';
export const RESULTS_FOLDER = '/tekton/results';
/** Where Tekton's entrypoint keeps its state. Here it stays empty. */
export const RUN_FOLDER = '/tekton/run';
/** Where the steps that clone git resources leave the commits that they found. */
export const COMMITS_FOLDER = '/tekton/commits';
export const SCRIPTS_FOLDER = '/tekton/scripts';
export const STEPS_FOLDER = '/tekton/steps';
export const TASK_ARTIFACTS_FILE = '/tekton/artifacts/provenance.json';

export function stepResultFile(container: string, result: string): string {
  return `${STEPS_FOLDER}/${container}/results/${result}`;
}

export function stepArtifactsFile(container: string): string {
  return `${STEPS_FOLDER}/${container}/artifacts/provenance.json`;
}

export function exitCodeFile(containerOrIndex: string | number): string {
  return `${STEPS_FOLDER}/${containerOrIndex}/exitCode`;
}

/** The name under which a pod reports the artifacts that a step or the task declared. No result can have it. */
export const ARTIFACTS_OUTPUT = '/artifacts';

/** The same for a git input's commit, and for the `index.json` of an image output. */
export function resourceOutput(direction: 'inputs' | 'outputs', name: string): string {
  return `/${direction}/${name}`;
}
