import { expect, test } from 'vitest';
import { parseDocuments, Report, s, Source } from '../manifests/index.ts';
import {
  containerFields,
  formatDuration,
  parseDuration,
  planContainer,
  planVolumeSource,
  refuseUnsupported,
  volumeSchema,
} from './index.ts';

const resolve = { string: String, value: String, values: (text) => [String(text)] };
const pod = {
  name: 'p',
  namespace: 'ci',
  uid: 'u',
  serviceAccountName: 'sa',
  labels: new Map([['a/b', '$(X)']]),
  annotations: new Map(),
};

function decode(schema, yaml) {
  const report = new Report();
  const value = schema(parseDocuments(new Source('f', `${yaml}\n`), report)[0], report, 'it');
  refuseUnsupported(value, report);
  return { value, told: report.diagnostics.map(({ severity, message }) => `${severity}: ${message}`) };
}

const container = (yaml) => planContainer(decode(s.object(containerFields), `image: x\n${yaml}`).value, resolve, pod);

test.each([
  ['1h30m', 5_400_000],
  ['1.5s', 1500],
  ['0', 0],
  ['-2m', -120_000],
  ['250ms', 250],
  ['10', undefined],
  ['1d', undefined],
  ['', undefined],
  ['1h ', undefined],
])('the duration %j', (text, ms) => {
  expect(parseDuration(text)).toBe(ms);
});

test('durations print as in Go', () => {
  expect([0, 20, 1500, 60_000, 3_600_000].map(formatDuration)).toEqual(['0s', '20ms', '1.5s', '1m0s', '1h0m0s']);
});

test.each([
  [`fieldRef: {fieldPath: "metadata.labels['a/b']"}`, { value: [{ kind: 'verbatim', text: '$(X)' }] }],
  ['fieldRef: {fieldPath: status.podIP}', { field: 'podIP' }],
  ['resourceFieldRef: {resource: limits.memory, divisor: 1Mi}', { value: '1536' }],
  ['resourceFieldRef: {resource: requests.cpu}', { value: '1' }],
  ['secretKeyRef: {name: s, key: k}', { from: { kind: 'Secret', name: 's' }, key: 'k' }],
])('a variable from %s', (source, variable) => {
  const { env } = container(
    `resources: {limits: {memory: 1.5Gi, cpu: 250m}}\nenv: [{name: V, valueFrom: {${source}}}]`,
  );
  expect(env).toEqual([{ name: 'V', ...variable }]);
});

test("a probe finds a named port, and gets Kubernetes' defaults", () => {
  const { readinessProbe } = container(
    'ports: [{name: web, containerPort: 80}]\nreadinessProbe: {httpGet: {port: web}}',
  );
  expect(readinessProbe).toMatchObject({ check: { port: 80, path: '/' }, periodMs: 10_000, failureThreshold: 3 });
  expect(() => container('readinessProbe: {tcpSocket: {port: web}}')).toThrow('neither a port nor the name of one');
});

test('a projected volume joins its sources', () => {
  const sources =
    '[{secret: {name: s}}, {downwardAPI: {items: [{path: ns, fieldRef: {fieldPath: metadata.namespace}}]}}]';
  expect(
    planVolumeSource(decode(volumeSchema, `name: v\nprojected: {sources: ${sources}}`).value, resolve, pod),
  ).toEqual({
    kind: 'projected',
    sources: [{ from: { kind: 'Secret', name: 's' } }, { path: 'ns', content: 'ci' }],
  });
});

test.each([
  [s.object(containerFields), 'envFrom: [{secretRef: {name: a}, configMapRef: {name: b}}]'],
  [s.object(containerFields), 'env: [{name: A, value: x, valueFrom: {secretKeyRef: {name: a, key: k}}}]'],
  [s.object(containerFields), 'readinessProbe: {exec: {command: [a]}, tcpSocket: {port: 1}}'],
  [volumeSchema, '{name: v, emptyDir: {}, configMap: {name: c}}'],
])('two sources for one thing are refused, not one of them dropped (%#)', (schema, yaml) => {
  expect(decode(schema, yaml).told).toEqual([expect.stringMatching(/^error: .* can't be used with/)]);
});

test('a field that no pod has is found without a run', () => {
  const { told } = decode(
    s.object(containerFields),
    'env: [{name: A, valueFrom: {fieldRef: {fieldPath: status.podIp}}}]',
  );
  expect(told).toEqual(['error: a pod has no field "status.podIp"']);
});

test('a field that means nothing here is named once, and one that cannot work is refused', () => {
  const yaml =
    '- {name: a, emptyDir: {medium: Memory}}\n- {name: b, emptyDir: {medium: Memory}}\n- {name: c, nfs: {server: x}}';
  expect(decode(s.list(volumeSchema), yaml).told).toEqual([
    'notice: "medium" has no effect without a cluster',
    expect.stringMatching(/^error: "nfs" can't run here/),
  ]);
});
