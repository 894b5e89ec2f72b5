// The contracts between dialects and runtimes, and the one driver that runs a plan on any runtime.
export { onAbort } from './abort.ts';
export * from './artifacts.ts';
export { configValue } from './config.ts';
export { isWithin, resolveInside } from './confined-path.ts';
export type * from './contract.ts';
export { createDriver } from './driver.ts';
export { blame, errorCode, errorMessage, MachineError, PlanError } from './errors.ts';
export { removeTree } from './files.ts';
export { celProblem, guardsHold, type PlainGuard } from './guards.ts';
export {
  basicAuthorization,
  httpRequest,
  openHttp,
  type Connect,
  type HttpRequest,
  type HttpResponse,
} from './http-request.ts';
export { absoluteImageOptions, createImageMap, hasLocalTarget, ImageOptionError } from './image-map.ts';
export { parseImageReference, type ImageReference } from './image-reference.ts';
export { moveOver } from './move-over.ts';
export type * from './plan.ts';
export { lendPrivateFiles } from './private-files.ts';
export { loginsFor, pullSecretLogins, readAuths, type RegistryLogin } from './registry-logins.ts';
export type * from './result.ts';
export type * from './runtime.ts';
