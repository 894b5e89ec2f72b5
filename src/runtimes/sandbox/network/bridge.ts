import { errorMessage, findTool, MachineError, requireTool } from '../../../system/index.ts';
import { startHolder, type Holder } from '../holder.ts';
import { enter, unshareWithRights } from '../machine.ts';
import { hardwareAddress, hasRouteOut, routesOf, Subnet } from './addresses.ts';
import { Dialer } from './dialer.ts';
import type { PodNetwork } from './pod-network.ts';
import { chooseUplink, NAME_SERVER, type Uplink } from './uplink.ts';

// The unused pair shows now, while there is still a way back, whether the kernel has what pods will need.
const MAKE_BRIDGE = `"$ip" -batch - <<END
link set lo up
link add pods address $mac up type bridge
address add $address/16 dev pods
link add trial0 type veth peer name trial1
END`;

// As in Docker, any user may listen on a low port of a pod's own network.
const JOIN_BRIDGE = `"$nsenter" --target="$hub" --net "$ip" link add "$port" up master pods type veth peer name eth0 netns $$
"$ip" -batch - <<END
link set lo up
link set eth0 address $mac up
address add $address/16 dev eth0
END
lowest_port=/proc/sys/net/ipv4/ip_unprivileged_port_start
if [ -w $lowest_port ]; then echo 0 >$lowest_port; fi`;

/** Rejects with a `MachineError` that says why, if there can be no bridge or its pods would lose the way out. */
export async function openBridge(): Promise<Bridge> {
  const ip = findTool('ip');
  if (ip === undefined) throw new MachineError('install iproute2 to give each its own');
  const subnet = new Subnet(routesOf('self'));
  const uplink = hasRouteOut() ? await chooseUplink() : undefined;
  const hub = await startHolder({
    within: [...unshareWithRights(), '--net'],
    script: MAKE_BRIDGE,
    variables: { ip, address: subnet.bridgeAddress, mac: hardwareAddress(subnet.bridgeAddress) },
  });
  return new Bridge(hub, subnet, uplink);
}

/** It lives in the network namespace of one process, the hub, so the machine never sees it and it can't be left over. */
export class Bridge {
  readonly #hub: Holder;
  readonly #subnet: Subnet;
  readonly #uplink: Uplink | undefined;
  readonly #dialer: Dialer;
  #ports = 0;

  constructor(hub: Holder, subnet: Subnet, uplink: Uplink | undefined) {
    this.#hub = hub;
    this.#subnet = subnet;
    this.#uplink = uplink;
    this.#dialer = new Dialer(hub.pid);
  }

  holds(host: string): boolean {
    return this.#subnet.holds(host);
  }

  readonly connect: PodNetwork['connect'] = (host, port, signal) => this.#dialer.connect(host, port, signal);

  async join(podName: string): Promise<PodNetwork> {
    const address = this.#subnet.take(podName);
    const holders: Holder[] = [];
    const release = async () => {
      for (const holder of holders.splice(0).reverse()) await holder.release();
      this.#subnet.free(address);
    };
    try {
      const pod = await this.#addPort(address);
      holders.push(pod);
      if (this.#uplink) holders.push(await this.#uplink(pod.pid));
      const dialer = new Dialer(pod.pid);
      return {
        ip: address,
        holderPid: pod.pid,
        nameServer: this.#uplink && NAME_SERVER,
        // One dialer serves the whole bridge; a pod's own starts only if its loopback or way out is wanted.
        connect: (host, port, signal) => (this.holds(host) ? this.#dialer : dialer).connect(host, port, signal),
        release: () => dialer.close().then(release),
      };
    } catch (cause) {
      await release();
      throw new MachineError(`the sandbox could not give a pod its network: ${errorMessage(cause)}`, { cause });
    }
  }

  async close(): Promise<void> {
    await this.#dialer.close();
    await this.#hub.release();
  }

  #addPort(address: string): Promise<Holder> {
    return startHolder({
      within: [...enter(this.#hub.pid, '--net'), requireTool('unshare'), '--net', '--ipc'],
      script: JOIN_BRIDGE,
      variables: {
        ip: requireTool('ip'),
        nsenter: requireTool('nsenter'),
        hub: String(this.#hub.pid),
        port: `pod${this.#ports++}`,
        address,
        mac: hardwareAddress(address),
      },
    });
  }
}
