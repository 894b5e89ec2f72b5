import { existsSync, readFileSync } from 'node:fs';
import { isIP } from 'node:net';
import { PlanError, type PodSpec } from '../../pod/index.ts';
import type { PodNetwork } from './network/index.ts';

/** The files by which a pod's containers find names, as contents by path. */
export function etcFiles(
  hostname: string,
  aliases: PodSpec['hostAliases'],
  network: PodNetwork,
): Record<string, string> {
  for (const { ip, hostnames } of aliases) {
    if (!isIP(ip)) throw new PlanError('config', `the host alias ${JSON.stringify(ip)} is not an IP address`);
    const odd = hostnames.find((name) => !/^[\w.-]+$/.test(name));
    if (odd !== undefined) throw new PlanError('config', `the host alias ${JSON.stringify(odd)} is not a host name`);
  }
  const hosts = [
    '127.0.0.1\tlocalhost',
    '::1\tlocalhost ip6-localhost ip6-loopback',
    `${network.ip}\t${hostname}`,
    ...aliases.map(({ ip, hostnames }) => [ip, ...hostnames].join('\t')),
    // A pod on the machine's network also knows the machine's names for it.
    network.holderPid === undefined ? readIfThere('/etc/hosts') : '',
  ];
  const resolver = readIfThere('/etc/resolv.conf');
  return {
    '/etc/hostname': `${hostname}\n`,
    '/etc/hosts': hosts.join('\n'),
    '/etc/resolv.conf': network.nameServer
      ? `nameserver ${network.nameServer}\n${resolver.replace(/^nameserver\b.*\n?/gm, '')}`
      : resolver,
  };
}

function readIfThere(path: string): string {
  return existsSync(path) ? readFileSync(path, 'utf8') : '';
}
