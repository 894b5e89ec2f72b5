export function isLoopback(hostname: string): boolean {
  return /^(localhost|.+\.localhost|127(\.\d{1,3}){3}|\[?::1\]?)$/i.test(hostname);
}

/** The proxy that `HTTPS_PROXY`, `HTTP_PROXY` and `NO_PROXY`, in either case, choose for a URL. The rules are Go's. */
export async function proxyFor(url: URL, env: NodeJS.ProcessEnv = process.env): Promise<URL | undefined> {
  const variable = (name: string) => (env[name] || env[name.toLowerCase()] || '').trim();
  const name = url.protocol === 'https:' ? 'HTTPS_PROXY' : 'HTTP_PROXY';
  const written = variable(name);
  if (written === '' || isLoopback(url.hostname)) return undefined;
  const net = await import('node:net');
  const exemptions = variable('NO_PROXY')
    .toLowerCase()
    .split(/[\s,]+/);
  if (exemptions.some((exemption) => exempts(exemption, url, net))) return undefined;

  const address = written.includes('://') ? written : `http://${written}`;
  // The value isn't shown, since it may hold a password.
  if (!/^https?:/i.test(address) || !URL.canParse(address)) {
    throw new Error(`${name} must be an http:// or https:// URL`);
  }
  return new URL(address);
}

/** Without the brackets of an IPv6 address. */
export function hostOf(url: URL): string {
  return url.hostname.replace(/^\[|\]$/g, '');
}

export function portOf(url: URL): number {
  return Number(url.port || (url.protocol === 'https:' ? 443 : 80));
}

function exempts(exemption: string, url: URL, { BlockList, isIP }: typeof import('node:net')): boolean {
  if (exemption === '*') return true;
  const [, bracketed, plain, port] = /^(?:\[(.+)\]|([^:]+))(?::(\d+))?$/.exec(exemption) ?? [];
  if (port !== undefined && Number(port) !== portOf(url)) return false;
  const [name = '', bits] = (bracketed ?? plain ?? exemption).split('/');
  const host = hostOf(url);
  if (!isIP(name)) {
    // `example.com` covers itself and its subdomains, `.example.com` only the subdomains.
    const domain = name.replace(/^\*\./, '.');
    return name !== '' && (host === domain || host.endsWith(domain.startsWith('.') ? domain : `.${domain}`));
  }
  const [family, width] = isIP(name) === 4 ? (['ipv4', 32] as const) : (['ipv6', 128] as const);
  if (isIP(host) !== isIP(name) || (bits !== undefined && !(/^\d+$/.test(bits) && Number(bits) <= width))) return false;
  const range = new BlockList();
  range.addSubnet(name, Number(bits ?? width), family);
  return range.check(host, family);
}
