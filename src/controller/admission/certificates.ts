// The webhooks' certificates sign themselves. They are kept in a Secret that all replicas share, and the API server is told to trust them.
import { createPrivateKey, generateKeyPairSync, X509Certificate } from 'node:crypto';
import { issue } from '../../expr/sprig/x509/issue.ts';
import { alternativeNames } from '../../expr/sprig/x509/names.ts';
import { isAlreadyThere, isConflict, SECRETS, type ConfigObject, type KubeClient } from '../../kubernetes/index.ts';
import { CERTIFICATE_SECRET, WEBHOOK_SERVICE } from '../../release/names.ts';
import { backoffMs, errorMessage, pause } from '../../system/index.ts';
import type { Log } from './review.ts';
import { publishTrust, type Pair } from './trust.ts';

const DAY_MS = 86_400_000;
const LIFE_DAYS = 365;
const RENEW_BEFORE_MS = 90 * DAY_MS;
/** For an API server whose clock is behind. */
const BACKDATING_MS = DAY_MS;
/** A new certificate is trusted for this long before it is served, so that renewing drops no request. */
const SETTLING_MS = 3_600_000;
const CHECK_EVERY_MS = 30_000;
const SLOTS = ['tls', 'other'];

const hostOf = (namespace: string) => `${WEBHOOK_SERVICE}.${namespace}.svc`;

/** The pairs that are to be kept, the one to serve first. It gives `pairs` itself if they will do. */
export function renewed(pairs: readonly Pair[], namespace: string, now: number): readonly Pair[] {
  const host = hostOf(namespace);
  const lives = pairs.flatMap((pair) => {
    const life = lifeOf(pair, host);
    return life && life.until > now ? { pair, ...life } : [];
  });
  const [current, other] = lives;
  if (!current) return [makePair(host, now)];
  if (other && other.from > current.from) {
    // The old one stays trusted, since other replicas serve it a little longer.
    if (now - other.from > BACKDATING_MS + SETTLING_MS) return [other.pair, current.pair];
  } else if (current.until - now < RENEW_BEFORE_MS) return [current.pair, makePair(host, now)];
  return lives.length === pairs.length ? pairs : lives.map(({ pair }) => pair);
}

function lifeOf({ cert, key }: Pair, host: string) {
  try {
    const certificate = new X509Certificate(cert);
    const isSound = certificate.checkHost(host) && certificate.checkPrivateKey(createPrivateKey(key));
    return isSound ? { from: Date.parse(certificate.validFrom), until: Date.parse(certificate.validTo) } : undefined;
  } catch {
    return undefined;
  }
}

function makePair(host: string, now: number): Pair {
  const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  const names = { commonName: WEBHOOK_SERVICE, alternativeNames: alternativeNames([], [host]) };
  const life = { from: new Date(now - BACKDATING_MS), days: BigInt(LIFE_DAYS) };
  return {
    cert: issue({ ...names, ...life, isAuthority: true }, privateKey),
    key: privateKey.export({ type: 'pkcs8', format: 'pem' }).toString(),
  };
}

interface Keeping {
  readonly client: KubeClient;
  readonly namespace: string;
  readonly log: Log;
  readonly signal: AbortSignal;
}

/** Resolves once a certificate is served and trusted, and goes on renewing it and mending the trust until the signal is aborted. */
export function keepCertificate(
  { client, namespace, log, signal }: Keeping,
  serve: (pairs: readonly Pair[]) => void,
): Promise<void> {
  const secrets = client.resources<ConfigObject>(SECRETS, namespace);
  let served: string | undefined;
  const tend = async (): Promise<void> => {
    const secret = await secrets.find(CERTIFICATE_SECRET, { signal });
    const text = (file: string) => Buffer.from(secret?.data?.[file] ?? '', 'base64').toString();
    const stored = SLOTS.map((slot) => ({ cert: text(`${slot}.crt`), key: text(`${slot}.key`) })).filter(
      ({ cert }) => cert,
    );
    const pairs = renewed(stored, namespace, Date.now());
    if (pairs !== stored) {
      const files = pairs.flatMap(({ cert, key }, index) => [
        [`${SLOTS[index]}.crt`, btoa(cert)] as const,
        [`${SLOTS[index]}.key`, btoa(key)] as const,
      ]);
      const written = { metadata: { name: CERTIFICATE_SECRET }, ...secret, data: Object.fromEntries(files) };
      await (secret ? secrets.replace(CERTIFICATE_SECRET, written, { signal }) : secrets.create(written, { signal }));
      log.info({ secret: CERTIFICATE_SECRET }, "the webhooks' certificates have changed");
    }
    const certificates = pairs.map(({ cert }) => cert).join('');
    if (certificates !== served) serve(pairs);
    served = certificates;
    await publishTrust(client, namespace, pairs, signal);
  };
  const loop = async (ready: () => void): Promise<void> => {
    for (
      let failures = 0;
      !signal.aborted;
      await pause(failures > 0 ? backoffMs(failures, 250, CHECK_EVERY_MS) : CHECK_EVERY_MS, signal)
    ) {
      try {
        await tend();
        failures = 0;
        ready();
      } catch (error) {
        failures++;
        // Another replica was first, and its certificate will do.
        const isRace = isConflict(error) || isAlreadyThere(error);
        if (!isRace && !signal.aborted)
          log.warn({ error: errorMessage(error) }, "the webhooks' certificates could not be kept");
      }
    }
    ready();
  };
  return new Promise((resolve) => void loop(resolve));
}
