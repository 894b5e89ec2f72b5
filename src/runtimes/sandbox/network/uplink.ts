import { findTool, requireTool } from '../../../images/index.ts';
import { errorMessage, MachineError } from '../../../pod/index.ts';
import { startHolder, type Holder } from '../holder.ts';
import { gainRights, isRealRoot } from '../machine.ts';

/** Gives the network namespace of a process a way out. Each pod has its own, since pasta serves only one guest. */
export type Uplink = (pid: number) => Promise<Holder>;

/** Where slirp4netns answers, and pasta is told to. */
export const NAME_SERVER = '10.0.2.3';

// Neither lets a pod reach the machine's loopback, nor opens the pod's ports on the machine.
const ARGUMENTS = {
  pasta: () =>
    `--foreground --quiet --config-net --ns-ifname out0 --address 10.0.2.100 --netmask 24 --gateway 10.0.2.2 ` +
    `--no-map-gw --dns-forward ${NAME_SERVER} -t none -u none -T none -U none ` +
    (isRealRoot() ? '--runas 0 --netns /proc/$pid/ns/net' : '$pid'),
  slirp4netns: () => '--configure --mtu=65520 --disable-host-loopback $pid out0',
};

/** The tools change their credentials, which cancels a death signal, so a shell waits beside them for the engine's end. */
const attach = (args: string) => `"$tool" ${args} >&2 &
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
  for (const [name, args] of Object.entries(ARGUMENTS)) {
    const tool = findTool(name);
    if (tool === undefined) continue;
    const uplink: Uplink = (pid) =>
      startHolder({
        within: [],
        script: attach(args()),
        variables: { tool, pid: String(pid), sleep: requireTool('sleep') },
      });
    const within = [requireTool('unshare'), ...gainRights(), '--net'];
    const trial = await startHolder({ within, script: '', variables: {} });
    try {
      await (await uplink(trial.pid)).release();
      return uplink;
    } catch (error) {
      failures.push(`${name} does not work here (${errorMessage(error).replaceAll('\n', '; ')})`);
    } finally {
      await trial.release();
    }
  }
  throw new MachineError(failures.join(', and ') || 'install passt or slirp4netns to give each its own');
}
