import { errorMessage, findTool, MachineError, requireTool } from '../../../system/index.ts';
import { startHolder, type Holder } from '../holder.ts';
import { unshareWithRights, isRealRoot } from '../machine.ts';

/** Gives the network namespace of a process a way out. Each pod has its own, since pasta serves only one guest. */
export type Uplink = (pid: number) => Promise<Holder>;

/** Where slirp4netns answers, and pasta is told to. */
export const NAME_SERVER = '10.0.2.3';

// Neither tool may let a pod reach the machine's loopback, nor open the pod's ports on the machine.
const SLIRP4NETNS = '"$tool" --configure --mtu=65520 --disable-host-loopback $pid out0';
const PASTA =
  '"$tool" --foreground --quiet --config-net --ns-ifname out0 --address 10.0.2.100 --netmask 24 --gateway 10.0.2.2 ' +
  `--no-map-gw --dns-forward ${NAME_SERVER} -t none -u none -T none -U none`;

// pasta gives up its capabilities first, and then may not look into a process of root's. A private mount it can open.
const PASTA_AS_ROOT = `"$mount" -t tmpfs none /dev/shm
: >/dev/shm/net
"$mount" --bind /proc/$pid/ns/net /dev/shm/net
${PASTA} --runas 0 --no-netns-quit --netns /dev/shm/net`;

/** The tools change their credentials, which cancels a death signal, so a shell waits beside them for the engine's end. */
const attach = (start: string) => `${start} >&2 &
trap 'kill -KILL $! 2>/dev/null && wait $!' EXIT
has_default_route() {
  while read -r _ destination _; do [ "$destination" != 00000000 ] || return 0; done </proc/$pid/net/route
  return 1
}
tries=0
until has_default_route; do
  kill -0 $! 2>/dev/null
  [ $((tries += 1)) -lt 2000 ]
  "$sleep" 0.005
done`;

/** The first tool that works here. Rejects with a `MachineError` that says why there is none. */
export async function chooseUplink(): Promise<Uplink> {
  const failures: string[] = [];
  const starts = { pasta: isRealRoot() ? PASTA_AS_ROOT : `${PASTA} $pid`, slirp4netns: SLIRP4NETNS };
  for (const [name, start] of Object.entries(starts)) {
    const tool = findTool(name);
    if (tool === undefined) continue;
    const uplink: Uplink = (pid) =>
      startHolder({
        within: start === PASTA_AS_ROOT ? [requireTool('unshare'), '--mount'] : [],
        script: attach(start),
        variables: { tool, pid: String(pid), sleep: requireTool('sleep'), mount: requireTool('mount') },
      });
    const within = [...unshareWithRights(), '--net'];
    const trial = await startHolder({ within, script: '', variables: {} });
    try {
      await (await uplink(trial.pid)).release();
      return uplink;
    } catch (error) {
      const said = errorMessage(error)
        .split('\n')
        .filter((line) => !line.endsWith('syslog'));
      failures.push(`${name} does not work here (${said.join('; ')})`);
    } finally {
      await trial.release();
    }
  }
  throw new MachineError(failures.join(', and ') || 'install passt or slirp4netns to give each its own');
}
