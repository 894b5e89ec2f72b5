// What may wrap a template or a whole workflow: retries, locks, memoization and metrics.
import { controllerOnly, inert, keyRefSchema, unsupported } from '../../dialect/index.ts';
import { s, spanOf } from '../../manifests/index.ts';
import { empty, renamed } from './rules.ts';
import { code, setting } from './texts.ts';

export const retrySchema = s.object({
  limit: setting,
  retryPolicy: setting,
  expression: code,
  backoff: s.object({ duration: setting, factor: setting, cap: setting, maxDuration: setting }),
  affinity: inert(s.object({ nodeAntiAffinity: empty }), 'a retry may run on any node'),
});

const mutex = s.object({ name: s.text, namespace: setting, database: s.boolean }, ['name']);

const semaphore = s.checked(
  s.object({
    configMapKeyRef: keyRefSchema,
    namespace: setting,
    database: unsupported("its size is kept in Argo's database; give it in a ConfigMap with configMapKeyRef"),
  }),
  (value, report) => {
    if (value.configMapKeyRef ?? value.database) return;
    report.error('missing-field', spanOf(value), 'a semaphore needs "configMapKeyRef" or "database"');
  },
);

export const synchronizationSchema = s.convert(
  s.object({
    mutexes: s.list(mutex),
    semaphores: s.list(semaphore),
    mutex: renamed(mutex, 'a list under "mutexes"'),
    semaphore: renamed(semaphore, 'a list under "semaphores"'),
  }),
  ({ mutexes = [], semaphores = [], mutex, semaphore }) => ({
    mutexes: mutex ? [mutex, ...mutexes] : mutexes,
    semaphores: semaphore ? [semaphore, ...semaphores] : semaphores,
  }),
);

const cacheName = s.object({ name: s.text, key: s.unread, optional: s.unread }, ['name']);

export const memoizeSchema = s.object(
  { key: s.scalarText, maxAge: setting, cache: s.object({ configMap: cacheName }, ['configMap']) },
  ['key', 'cache'],
);

const metricName = s.checked(s.text, ({ value, span }, report) => {
  if (/^[a-zA-Z_]\w*$/.test(value.replace(/\{\{[^{}]*\}\}/g, 'x'))) return;
  report.error('invalid-name', span, `"${value}" can't name a metric or its label`, 'use letters, digits and "_"');
});

const gauge = s.checked(
  s.object({ value: s.scalarText, realtime: s.boolean, operation: s.oneOf('Set', 'Add', 'Sub') }, ['value']),
  ({ value, realtime }, report) => {
    if (realtime && value.value.includes('resourcesDuration.')) {
      report.error('invalid-value', value.span, '"resourcesDuration" is not known in real time');
    }
  },
);

const metric = s.object(
  {
    name: metricName,
    help: s.checked(s.scalarText, ({ value, span }, report) => {
      if (value === '') report.error('missing-field', span, 'a metric needs "help"');
    }),
    labels: s.list(s.object({ key: metricName, value: s.scalarText }, ['key'])),
    when: setting,
    gauge,
    counter: s.object({ value: s.scalarText }, ['value']),
    histogram: s.object({ value: s.scalarText, buckets: s.list(s.scalarText) }, ['value']),
  },
  ['name', 'help'],
);

export const metricsSchema = controllerOnly(s.object({ prometheus: s.list(metric) }));

export type RetryStrategy = s.Infer<typeof retrySchema>;
export type Mutex = s.Infer<typeof mutex>;
export type Synchronization = s.Infer<typeof synchronizationSchema>;
