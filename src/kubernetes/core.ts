// The built-in types that runs have to do with.
import type { KubeObject } from './objects.ts';

const core = (plural: string) => ({ apiVersion: 'v1', plural });

export const PODS = core('pods');
export const CLAIMS = core('persistentvolumeclaims');
export const SECRETS = core('secrets');
export const CONFIG_MAPS = core('configmaps');
export const SERVICE_ACCOUNTS = core('serviceaccounts');
export const EVENTS = core('events');

type Data = Readonly<Record<string, string>>;

/** A Secret or a ConfigMap. */
export interface ConfigObject extends KubeObject {
  readonly data?: Data;
  readonly binaryData?: Data;
  readonly stringData?: Data;
}

/** The keys and values, as a pod would get them. */
export function entriesOf(kind: 'Secret' | 'ConfigMap', object: Partial<ConfigObject>): Map<string, Buffer> {
  const decoded = (values: Data | undefined, encoding: 'base64' | 'utf8') =>
    Object.entries(values ?? {}).map(([key, value]) => [key, Buffer.from(value, encoding)] as const);
  const [encoded, plain] = kind === 'Secret' ? [object.data, object.stringData] : [object.binaryData, object.data];
  return new Map([...decoded(encoded, 'base64'), ...decoded(plain, 'utf8')]);
}
