// This machine: its errors, files, tools, user ids and timers. It knows nothing of pods or workflows.
export { onAbort, unlessAborted } from './abort.ts';
export { isWithin, makeFolder, makeFolders, resolveInside, StrayPathError } from './confined-path.ts';
export { errorCode, errorMessage, MachineError } from './errors.ts';
export { removeTree, replaceFile } from './files.ts';
export {
  idRange,
  idRangeProblem,
  openIdRange,
  runInRange,
  runInRangeNow,
  withAccess,
  type IdRange,
} from './id-range.ts';
export { moveOver } from './move-over.ts';
export { backoffMs, pause, startTimer, withTimeLimit } from './timers.ts';
export { findTool, requireTool, runTool } from './tools.ts';
export { matchesWildcard } from './wildcard.ts';
export { runInForeground } from './foreground.ts';
