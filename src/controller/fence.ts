// http templates, resolvers and artifact clean-up connect from the controller's pod, on a run's behalf.
import { BlockList, isIP } from 'node:net';
import { networkInterfaces } from 'node:os';
import { UsageError } from '../engine/errors.ts';
import type { Fence } from '../http/index.ts';

/** What trusts a caller for where it is: this pod itself, and the clouds' metadata and credential services. */
const PRIVILEGED = [
  '0.0.0.0/8',
  '127.0.0.0/8',
  '169.254.0.0/16',
  '100.100.100.200',
  '168.63.129.16',
  '::',
  '::1',
  'fe80::/10',
  'fd00:ec2::/32',
  'fd20:ce::254',
];

/** Each network is an address or a CIDR block. What is allowed beats what is denied. */
export function createFence(allowed: readonly string[] = [], denied: readonly string[] = []): Fence {
  const own = Object.values(networkInterfaces()).flatMap((addresses = []) => addresses.map(({ address }) => address));
  const [open, closed] = [listOf(allowed), listOf([...PRIVILEGED, ...own, ...denied])];
  return (address) =>
    closed.check(address, familyOf(address)) && !open.check(address, familyOf(address))
      ? "is out of bounds for runs; the controller's --allow-network can open it"
      : undefined;
}

const familyOf = (address: string) => (isIP(address) === 6 ? 'ipv6' : 'ipv4');

function listOf(networks: readonly string[]): BlockList {
  const list = new BlockList();
  for (const network of networks) {
    const [, address = '', bits] = /^([^/]+)(?:\/(\d+))?$/.exec(network) ?? [];
    const width = isIP(address) === 6 ? 128 : 32;
    if (!isIP(address) || Number(bits ?? 0) > width) {
      throw new UsageError(`"${network}" is not an address, or a block such as 10.0.0.0/8`);
    }
    list.addSubnet(address, Number(bits ?? width), familyOf(address));
  }
  return list;
}
