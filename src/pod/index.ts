// The contracts between dialects and runtimes, and the one driver that runs a plan on any runtime.
//
//   driver/       a pod from start to end: the order of its containers, probes, timeouts, mocked steps, shells
//   spec/         filling in what a plan left open: late values, variables, guards
//   volumes/      volumes as folders, and what is put in them
//   output/       logs, results and artifacts
//   credentials/  logins to git and registries
//   image/        references, and which image stands for which
//   cel/          the CEL of guards
export { actOut, type Act, type ActClock } from './driver/acting.ts';
export * from './artifacts.ts';
export type * from './cluster-plan.ts';
export { configRefsIn, configValue } from './spec/config.ts';
export { containerResults, everyContainerOf } from './containers.ts';
export type * from './contract.ts';
export { createDriver } from './driver/driver.ts';
export { blame, PlanError } from './errors.ts';
export { celProblem, escapeForCel, guardsHold, isGuarded, type PlainGuard } from './spec/guards.ts';
export { HomeLoans, takeBackHomeLoans } from './credentials/home-loans.ts';
export {
  absoluteImageOptions,
  createImageMap,
  hasLocalTarget,
  ImageOptionError,
  isLocalImage,
} from './image/image-map.ts';
export {
  parseImageReference,
  qualifiedReference,
  withoutRedundantTag,
  type ImageReference,
} from './image/image-reference.ts';
export { LineBuffer, logByLine } from './output/line-buffer.ts';
export { Masker } from './output/masker.ts';
export { mountAt } from './mounts.ts';
export type * from './plan.ts';
export { PodProgress } from './driver/progress.ts';
export { loginsFor, pullSecretLogins, readAuths, type RegistryLogin } from './credentials/registry-logins.ts';
export type * from './result.ts';
export type * from './runtime.ts';
export { runContainers } from './driver/sequence.ts';
export { resolveValues, type PodView } from './spec/values.ts';
