// What the manifest and the running controller must agree on.

export const DEFAULT_SYSTEM_NAMESPACE = 'windlass';
export const CONTROLLER = 'windlass-controller';
export const WEBHOOK_SERVICE = 'windlass-webhook';
export const CERTIFICATE_SECRET = 'windlass-webhook-certificate';
export const WEBHOOK_PATHS = { setDefaults: '/defaults', convert: '/convert' };

/** Objects that belong to no namespace are named after the controller's, so that installations can stand side by side. */
export function installationName(systemNamespace: string): string {
  return systemNamespace === DEFAULT_SYSTEM_NAMESPACE ? 'windlass' : `windlass-${systemNamespace}`;
}

export interface Installation {
  readonly systemNamespace: string;
  /** Where runs are served. None means everywhere. */
  readonly namespaces: readonly string[];
  /** Set if the controller also serves the API and the page. */
  readonly serving?: { readonly hostnames?: readonly string[]; readonly tlsSecret?: string };
  /** Further arguments of the controller. */
  readonly settings?: readonly string[];
}

export function metadata(name: string, namespace?: string, labels: Readonly<Record<string, string>> = {}) {
  return { name, namespace, labels: { 'app.kubernetes.io/part-of': 'windlass', ...labels } };
}

/** The controller adds the `caBundle`, and the path of validation, which only the API server is to know. */
export function webhookAt(path: string | undefined, systemNamespace: string) {
  return { service: { name: WEBHOOK_SERVICE, namespace: systemNamespace, path, port: 443 } };
}
