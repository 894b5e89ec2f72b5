// The contracts between dialects and runtimes, and the one driver that runs a plan on any runtime.
export { actOut, type Act, type ActClock } from './acting.ts';
export * from './artifacts.ts';
export type * from './cluster-plan.ts';
export { configRefsIn, configValue } from './config.ts';
export { everyContainerOf } from './containers.ts';
export type * from './contract.ts';
export { createDriver } from './driver.ts';
export { blame, PlanError } from './errors.ts';
export { celProblem, escapeForCel, guardsHold, isGuarded, type PlainGuard } from './guards.ts';
export { HomeLoans, takeBackHomeLoans } from './home-loans.ts';
export { absoluteImageOptions, createImageMap, hasLocalTarget, ImageOptionError, isLocalImage } from './image-map.ts';
export {
  parseImageReference,
  qualifiedReference,
  withoutRedundantTag,
  type ImageReference,
} from './image-reference.ts';
export { LineBuffer, logByLine } from './line-buffer.ts';
export { Masker } from './masker.ts';
export { mountAt } from './mounts.ts';
export type * from './plan.ts';
export { PodProgress } from './progress.ts';
export { loginsFor, pullSecretLogins, readAuths, type RegistryLogin } from './registry-logins.ts';
export type * from './result.ts';
export type * from './runtime.ts';
export { runContainers } from './sequence.ts';
export { resolveValues, type PodView } from './values.ts';
