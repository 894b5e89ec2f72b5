import { spawn } from 'node:child_process';
import { once } from 'node:events';
import type { Socket } from 'node:net';
import { MachineError } from '../../system/index.ts';

/** Every process that a step starts inherits this variable, so it finds those that left the step's process group. */
export const MARK_VARIABLE = 'WINDLASS_CONTAINER';

const LIST_MARKED =
  process.platform === 'linux'
    ? `grep -lsF "${MARK_VARIABLE}=$1" /proc/[0-9]*/environ | cut -d/ -f3`
    : `ps -axEww -o pid= -o command= | grep "[ ]${MARK_VARIABLE}=$1" | awk '{print $1}'`;

// Its input ends when the engine does, however that happens.
const SCRIPT = `
sweep() {
  for pass in 1 2 3 4 5; do
    marked=$(${LIST_MARKED})
    [ -n "$marked" ] || return
    kill -s KILL $marked
  done
}
groups=' '
while read -r verb what; do
  case $verb in
    watch) groups="$groups$what " ;;
    forget) groups="\${groups%% $what *} \${groups#* $what }" ;;
    sweep) sweep "$what" ;;
  esac
done
for group in $groups; do kill -s KILL -- "-$group"; done
sweep "$1"
rm -rf "$2"
`;

/** A shell that outlives the engine just long enough to kill what the steps left running. */
export interface Warden {
  watch(group: number): void;
  forget(group: number): void;
  /** Kills the processes whose mark starts with this one. */
  sweep(mark: string): void;
  close(): Promise<void>;
}

/** At its end the warden kills every process whose mark starts with `mark`, and deletes `folder`. */
export async function startWarden(mark: string, folder: string): Promise<Warden> {
  const shell = spawn('/bin/sh', ['-c', SCRIPT, 'windlass-warden', mark, folder], {
    cwd: '/',
    env: { PATH: `/usr/bin:/bin:${process.env.PATH ?? ''}` },
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  await once(shell, 'spawn').catch((error: unknown) => {
    throw new MachineError("the host runtime can't start /bin/sh", { cause: error });
  });
  const exited = new Promise((resolve) => shell.once('exit', resolve));
  // If someone kills the warden, the engine still ends each step's process group itself.
  shell.stdin.on('error', () => undefined);
  shell.unref();
  (shell.stdin as Socket).unref();
  const tell = (verb: string, what: string | number): void => void shell.stdin.write(`${verb} ${what}\n`);
  return {
    watch: (group) => tell('watch', group),
    forget: (group) => tell('forget', group),
    sweep: (what) => tell('sweep', what),
    async close() {
      shell.ref();
      shell.stdin.end();
      await exited;
    },
  };
}
