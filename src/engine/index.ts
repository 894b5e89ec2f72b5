// Wires dialects, kernel, store and runtimes into runs on this machine. Checking needs only `request.ts`, which
// commands import directly so as not to load SQLite.
export { artifactsOf } from './history/artifacts.ts';
export { claimNewRun, claimStoredRun, type ClaimedRun } from './claims.ts';
export { drive, type RunHandle, type RunListener } from './drive.ts';
export { Halted, UsageError } from './errors.ts';
export { deleteRun, endRemains, findRun, findRunToRepeat, resourceOf, withStore } from './history/runs.ts';
export { settingsOf, type MachineSettings } from './history/launch.ts';
export { settingsFrom } from './settings.ts';
export { checkProject, openProject } from './input/project.ts';
export { prepareRuns } from './input/selection.ts';
export { claimRetry } from './retry.ts';
export { culpritOf, shellInto, type EndedStep, type OpenShell } from './shell.ts';
