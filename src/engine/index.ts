// Wires dialects, kernel, store and runtimes into runs on this machine.
//
//   input/    from files to prepared runs. Commands that only check import it directly, so as not to load SQLite
//   history/  finding and reading stored runs
//   sites/    where pods run
//   cluster/  what a run needs of a cluster beside its pods
export { claimNewRun, claimStoredRun, type ClaimedRun } from './claims.ts';
export { resourceOf } from './dialects.ts';
export { drive, type RunHandle, type RunListener } from './drive.ts';
export { Halted, UsageError } from './errors.ts';
export { artifactsOf } from './history/artifacts.ts';
export { deleteRun, endRemains } from './history/delete.ts';
export { findRun, findRunToRepeat } from './history/find.ts';
export { settingsOf } from './history/launch.ts';
export { withStore } from './history/open.ts';
export { checkProject, openProject } from './input/project.ts';
export { prepareRuns } from './input/selection.ts';
export { claimRetry } from './retry.ts';
export { settingsFrom, type MachineSettings } from './settings.ts';
export { culpritOf, shellInto, type EndedStep, type OpenShell } from './shell.ts';
export { tidyAfterKill } from './tidy.ts';
