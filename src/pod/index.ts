// The contracts between dialects and runtimes, and the one driver that runs a plan on any runtime.
export { onAbort, unlessAborted } from './abort.ts';
export * from './artifacts.ts';
export { configValue } from './config.ts';
export { isWithin, makeFolders, resolveInside } from './confined-path.ts';
export type * from './contract.ts';
export { createDriver } from './driver.ts';
export { blame, errorCode, errorMessage, MachineError, PlanError } from './errors.ts';
export { removeTree } from './files.ts';
export { celProblem, escapeForCel, guardsHold, type PlainGuard } from './guards.ts';
export { HomeLoans, takeBackHomeLoans } from './home-loans.ts';
export { connectionFaultOf, isBusyStatus, retryAfterMsOf, TRUST_HINT, withRetries } from './http-faults.ts';
export { isLoopback } from './http-proxy.ts';
export { httpRequest, openHttp, readBody, type HttpRequest, type HttpResponse } from './http-request.ts';
export { basicAuthorization, connectDirectly, type Connect } from './http-route.ts';
export {
  idRange,
  idRangeProblem,
  openIdRange,
  runInRange,
  runInRangeNow,
  withAccess,
  type IdRange,
} from './id-range.ts';
export { absoluteImageOptions, createImageMap, hasLocalTarget, ImageOptionError, isLocalImage } from './image-map.ts';
export { parseImageReference, qualifiedReference, type ImageReference } from './image-reference.ts';
export { moveOver } from './move-over.ts';
export type * from './plan.ts';
export { loginsFor, pullSecretLogins, readAuths, type RegistryLogin } from './registry-logins.ts';
export type * from './result.ts';
export type * from './runtime.ts';
export { withTimeLimit } from './timers.ts';
export { findTool, requireTool, runTool } from './system-tools.ts';
