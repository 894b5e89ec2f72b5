// Whom a certificate is for.
import { ValueError } from '../../errors.ts';
import { formatValue } from '../../go/format.ts';
import { toBytes } from '../../go/strings.ts';
import type { Value } from '../../value.ts';
import { nodeNet } from '../node-modules.ts';
import { TAG, element, objectId, sequence } from './der.ts';

export function distinguishedName(commonName: string): Buffer {
  if (commonName === '') return sequence();
  const tag = /^[A-Za-z\d '()+,./:=?-]*$/.test(commonName) ? TAG.printableString : TAG.utf8String;
  return sequence(element(TAG.set, sequence(objectId('2.5.4.3'), element(tag, toBytes(commonName)))));
}

export function alternativeNames(addresses: Value[], hosts: Value[]): Buffer[] {
  return [
    ...hosts.map((host) => element(TAG.implicit + 2, hostBytes(host))),
    ...addresses.map((address) => element(TAG.implicit + 7, addressBytes(address))),
  ];
}

function hostBytes(host: Value): Buffer {
  if (typeof host === 'string' && !/[\x80-\uffff]/.test(host)) return Buffer.from(host);
  throw new ValueError(`${formatValue(host)} is not a DNS name`, 'give a string of ASCII, in Punycode if need be');
}

function addressBytes(address: Value): Buffer {
  if (typeof address !== 'string' || address.includes('%') || !nodeNet().isIP(address)) {
    throw new ValueError(`${formatValue(address)} is not an IP address`, 'the addresses come before the DNS names');
  }
  if (!address.includes(':')) return Buffer.from(address.split('.').map(Number));
  // The URL parser rewrites a dotted tail in hex, which leaves only `::` to expand.
  const [head = '', tail = ''] = new URL(`http://[${address}]`).hostname
    .slice(1, -1)
    .split('::')
    .map((groups) => groups.replace(/(\w+):?/g, (_, group: string) => group.padStart(4, '0')));
  const hex = head + tail.padStart(32 - head.length, '0');
  return Buffer.from(hex.replace(/^0{20}ffff/, ''), 'hex');
}
