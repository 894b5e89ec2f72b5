// The few lines of shell that set a pod up and lead into it. Busybox runs them.
import { DOOR, GATE, STEP_PIPES } from './layout.ts';

export interface Folders {
  readonly bin: string;
  readonly steps: string;
  readonly agent: string;
}

/** Copies a stream. Busybox's `cat` splices, which locks a pipe for as long as a socket at its other side is idle. */
export const COPY = 'dd bs=65536';

/** Puts `busybox` where every container finds it, and makes the pipes, which Node can't. */
export function installScript(busybox: string, { bin, steps, agent }: Folders): string {
  return [
    'set -e',
    `${busybox} cp ${busybox} ${bin}/busybox`,
    `${busybox} mkfifo -m 666 ${agent}/${DOOR}`,
    `for step in ${steps}/*; do cd $step; ${busybox} mkfifo -m 666 ${STEP_PIPES.join(' ')}; done`,
  ].join('\n');
}

/**
 * The kubelet starts a pod's containers in order, and waits for each one's `postStart` hook. So a hook does what an
 * init container would, a second sooner. Its container must outlive it.
 */
export function asHook(script: string, busybox: string, { agent }: Folders): { hook: string; main: string } {
  // Nothing waits for this container to end, and each look costs a process.
  const nap = `${busybox} usleep 500000`;
  return {
    hook: `echo $$ >${agent}/hook\n${script}`,
    main: `until [ -s ${agent}/hook ]; do ${nap}; done; read pid <${agent}/hook; while [ -e /proc/$pid ]; do ${nap}; done`,
  };
}

/** Holds back the containers after the agent: a file that one of them mounts must exist before it starts. */
export function gateScript({ bin, agent }: Folders): string {
  return `until [ -e ${agent}/${GATE} ]; do ${bin}/busybox usleep 30000; done`;
}

/** Joins its standard streams to the agent, through a pair of pipes called `name`. */
export function relayScript(name: string, { bin, agent }: Folders): string {
  const busybox = `${bin}/busybox`;
  return [
    `cd ${agent} && [ -p ${DOOR} ] && ${busybox} mkfifo ${name}.in ${name}.out && echo ${name} >${DOOR} || exit`,
    // containerd ends a command's input as soon as nothing holds its standard error.
    'exec 3<&0 4>&2',
    `${busybox} ${COPY} <&3 >${name}.in 2>/dev/null &`,
    `exec ${busybox} ${COPY} <${name}.out 2>/dev/null`,
  ].join('\n');
}
