import { CERTIFICATE_SECRET, CONTROLLER, metadata, WEBHOOK_SERVICE, type Installation } from './names.ts';

const PORTS = { http: 8080, webhook: 8443, api: 2746 };
const API_SERVICE = 'windlass-server';
const TLS_FOLDER = '/etc/windlass/tls';
const SELECTOR = { 'app.kubernetes.io/name': CONTROLLER };

export function systemNamespaceOf({ systemNamespace, namespaces }: Installation): object {
  // Steps may need more than `restricted` allows, so a namespace that is also served keeps its own level.
  const level = namespaces.includes(systemNamespace)
    ? undefined
    : { 'pod-security.kubernetes.io/enforce': 'restricted' };
  return { apiVersion: 'v1', kind: 'Namespace', metadata: metadata(systemNamespace, undefined, level) };
}

export function controllerObjects(installation: Installation, image: string): object[] {
  const { systemNamespace, namespaces, serving } = installation;
  const secretName = serving?.tlsSecret;
  const fromField = (name: string, fieldPath: string) => ({ name, valueFrom: { fieldRef: { fieldPath } } });
  const probe = (path: string, periodSeconds: number, failureThreshold: number) => ({
    httpGet: { path, port: 'http' },
    periodSeconds,
    timeoutSeconds: 5,
    failureThreshold,
  });
  const container = {
    name: 'controller',
    image,
    args: [
      'controller',
      '--image',
      image,
      `--port=${PORTS.http}`,
      `--webhook-port=${PORTS.webhook}`,
      ...namespaces.flatMap((namespace) => ['--namespace', namespace]),
      ...servingArguments(installation),
      ...(installation.settings ?? []),
    ],
    env: [
      fromField('POD_NAME', 'metadata.name'),
      fromField('POD_NAMESPACE', 'metadata.namespace'),
      { name: 'HOME', value: '/tmp' },
    ],
    ports: Object.entries(PORTS)
      .filter(([name]) => serving || name !== 'api')
      .map(([name, containerPort]) => ({ name, containerPort })),
    startupProbe: probe('/healthz', 1, 120),
    livenessProbe: probe('/healthz', 10, 6),
    readinessProbe: probe('/readyz', 2, 5),
    resources: { requests: { cpu: '100m', memory: '150Mi' } },
    volumeMounts: [{ name: 'tmp', mountPath: '/tmp' }, ...(secretName ? [{ name: 'tls', mountPath: TLS_FOLDER }] : [])],
    // No uid is named: the image's own isn't root, and OpenShift gives any it likes.
    securityContext: {
      runAsNonRoot: true,
      allowPrivilegeEscalation: false,
      readOnlyRootFilesystem: true,
      capabilities: { drop: ['ALL'] },
      seccompProfile: { type: 'RuntimeDefault' },
    },
  };
  const service = (name: string, port: number, targetPort: keyof typeof PORTS) => ({
    apiVersion: 'v1',
    kind: 'Service',
    metadata: metadata(name, systemNamespace, SELECTOR),
    spec: { selector: SELECTOR, ports: [{ name: targetPort, port, targetPort }] },
  });
  return [
    // Empty, for the controller to fill: so it needs no right to create Secrets here.
    { apiVersion: 'v1', kind: 'Secret', metadata: metadata(CERTIFICATE_SECRET, systemNamespace) },
    service(WEBHOOK_SERVICE, 443, 'webhook'),
    service(CONTROLLER, PORTS.http, 'http'),
    ...(serving ? [service(API_SERVICE, PORTS.api, 'api')] : []),
    {
      apiVersion: 'apps/v1',
      kind: 'Deployment',
      metadata: metadata(CONTROLLER, systemNamespace, SELECTOR),
      spec: {
        selector: { matchLabels: SELECTOR },
        template: {
          metadata: { labels: SELECTOR },
          spec: {
            serviceAccountName: CONTROLLER,
            enableServiceLinks: false,
            nodeSelector: { 'kubernetes.io/os': 'linux' },
            containers: [container],
            volumes: [{ name: 'tmp', emptyDir: {} }, ...(secretName ? [{ name: 'tls', secret: { secretName } }] : [])],
          },
        },
      },
    },
  ];
}

function servingArguments({ systemNamespace, serving }: Installation): string[] {
  if (!serving) return [];
  const place = `${API_SERVICE}.${systemNamespace}`;
  const names = [API_SERVICE, place, `${place}.svc`, `${place}.svc.cluster.local`, ...(serving.hostnames ?? [])];
  return [
    `--serve=0.0.0.0:${PORTS.api}`,
    ...names.map((name) => `--hostname=${name}`),
    ...(serving.tlsSecret ? [`--tls-cert=${TLS_FOLDER}/tls.crt`, `--tls-key=${TLS_FOLDER}/tls.key`] : []),
  ];
}
