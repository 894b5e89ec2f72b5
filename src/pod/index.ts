// The contracts between dialects and runtimes, and the one driver that runs a plan on any runtime.
export { onAbort } from './abort.ts';
export type * from './artifacts.ts';
export type * from './contract.ts';
export { MachineError, PlanError } from './errors.ts';
export type * from './plan.ts';
export type * from './result.ts';
export type * from './runtime.ts';
