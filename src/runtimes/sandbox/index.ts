// The sandbox runtime: a container is a set of Linux namespaces and an overlay on its image, made with util-linux.
//
// `pod.ts` lays out a container's files (`container-files.ts`, `fstab.ts`) and writes its `init-script.ts`. That goes to
// an `init.ts` which a `lane.ts` has started ahead of need. `network/` is for pods that need an address of their own.
export { sandboxProblem } from './problem.ts';
export { createSandbox } from './sandbox.ts';
