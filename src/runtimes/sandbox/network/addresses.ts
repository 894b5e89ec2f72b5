import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { endianness } from 'node:os';
import { MachineError } from '../../../system/index.ts';

export interface Route {
  readonly destination: number;
  readonly mask: number;
}

/** Rarely used private /16 networks. */
const PREFIXES = ['10.213', '10.187', '172.29', '198.19'];
const HOSTS = 2 ** 16;

/** The IPv4 routes of a process's network namespace, other than its loopback's. */
export function routesOf(pid: number | 'self'): Route[] {
  const address = (hex = '') => Buffer.from(hex, 'hex')[endianness() === 'LE' ? 'readUInt32LE' : 'readUInt32BE']();
  return readTable(`/proc/${pid}/net/route`)
    .slice(1)
    .filter(([device]) => device !== 'lo')
    .map((row) => ({ destination: address(row[1]), mask: address(row[7]) }));
}

export function hasRouteOut(): boolean {
  const leadsOut = (row: string[]) => row.at(-1) !== 'lo' && !/^(fe80|ff)/.test(row[0] ?? '');
  return routesOf('self').length > 0 || readTable('/proc/self/net/ipv6_route').some(leadsOut);
}

function readTable(path: string): string[][] {
  const lines = existsSync(path) ? readFileSync(path, 'utf8').split('\n').filter(Boolean) : [];
  return lines.map((line) => line.trim().split(/\s+/));
}

/** The addresses of a /16 network, chosen so as to hide none that the machine has a route to. */
export class Subnet {
  readonly #prefix: string;
  readonly #taken = new Set<string>();

  constructor(routes: readonly Route[]) {
    const overlaps = (prefix: string) => {
      const network = Buffer.from([...prefix.split('.').map(Number), 0, 0]).readUInt32BE();
      // Routes as wide as a VPN's 0.0.0.0/1 are default routes by another name.
      const specific = routes.filter(({ mask }) => mask >= 0xff000000);
      return specific.some(({ destination, mask }) => ((destination ^ network) & mask & 0xffff0000) === 0);
    };
    const prefix = PREFIXES.find((candidate) => !overlaps(candidate));
    if (prefix === undefined) throw new MachineError(`it already uses the networks ${PREFIXES.join(', ')}`);
    this.#prefix = prefix;
  }

  get bridgeAddress(): string {
    return `${this.#prefix}.0.1`;
  }

  holds(host: string): boolean {
    return host.startsWith(`${this.#prefix}.`) && /^\d+\.\d+\.\d+\.\d+$/.test(host);
  }

  /** Follows from the name, so that a daemon which is started again after a crash is where its clients expect it. */
  take(podName: string): string {
    const first = createHash('sha256').update(podName).digest().readUInt16BE();
    for (let step = 0; step < HOSTS; step++) {
      const host = (first + step) % HOSTS;
      const address = `${this.#prefix}.${host >> 8}.${host & 0xff}`;
      if (host < 2 || host === HOSTS - 1 || this.#taken.has(address)) continue;
      this.#taken.add(address);
      return address;
    }
    throw new MachineError("the run's network has no address left");
  }

  free(address: string): void {
    this.#taken.delete(address);
  }
}

/** Follows from the address, so that when that is used again no neighbour remembers a stale one. */
export function hardwareAddress(address: string): string {
  return [2, 0, ...address.split('.').map(Number)].map((byte) => byte.toString(16).padStart(2, '0')).join(':');
}
