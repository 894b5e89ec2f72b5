// The sandbox runtime: a container is a set of Linux namespaces and an overlay on its image, made with util-linux.
export { sandboxProblem } from './problem.ts';
export { createSandbox } from './sandbox.ts';
