// This machine: its errors, files, tools, user ids and timers. It knows nothing of pods or workflows.
export { onAbort, unlessAborted } from './abort.ts';
export { isWithin, makeFolder, makeFolders, resolveInside, StrayPathError } from './confined-path.ts';
export { errorCode, errorMessage, MachineError } from './errors.ts';
export { exitCodeFor, KILLED, NOT_RUNNABLE, spawnErrorCode } from './exit-codes.ts';
export { readJsonFile, replaceFile, unlessMissing, writeAtomically } from './files.ts';
export { runInForeground } from './foreground.ts';
export { idRange, idRangeProblem, openIdRange, runInRange, runInRangeNow, type IdRange } from './id-range.ts';
export { moveOver } from './move-over.ts';
export { removeTree } from './remove-tree.ts';
export { lstatIfThere, resolveLinks } from './resolve-links.ts';
export { backoffMs, pause, pollUntil, startTimer, withTimeLimit } from './timers.ts';
export { findTool, requireTool, runTool } from './tools.ts';
export { takingTurns } from './turns.ts';
export { withAccess } from './with-access.ts';
