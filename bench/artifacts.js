// The engine's peak memory while a step's gigabyte of random bytes goes to MinIO and on to the next step.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { BARE_NODE, importSource, scratch, windlass, withPeakMemory } from './harness.js';

const BYTES = 2 ** 30;
const ARCHIVES = { tar: undefined, none: { none: {} } };

export default async function* artifacts() {
  const { lacking, MINIO_LOGIN, startMinio } = await importSource('test/stores/servers.ts');
  const skipped = process.platform === 'linux' ? lacking('minio') : 'it needs Linux';
  if (skipped) return yield { work: '1 GiB through S3 and back', skipped };
  const { keyOf, pipeline, repositories, secretOf } = await importSource('test/stores/manifests.ts');
  const { endpoint, stop } = await startMinio();
  let megabytes;
  const onPeak = (peak) => (megabytes = peak);
  try {
    const login = { accessKeySecret: keyOf('accessKeyId'), secretKeySecret: keyOf('secretAccessKey') };
    const s3 = { endpoint, insecure: true, bucket: 'bench', createBucketIfNotPresent: {}, ...login };
    const scripts = {
      make: `head -c ${BYTES} /dev/urandom | tee /tmp/made | cksum > /tmp/sum`,
      use: 'cksum < /tmp/in/large | cmp - /tmp/in/sum',
    };
    for (const [name, archive] of Object.entries(ARCHIVES)) {
      const outputs = [
        { name: 'large', archive },
        { name: 'sum', path: '/tmp/sum' },
      ];
      const workflow = pipeline(outputs, { artifactGC: { strategy: 'OnWorkflowCompletion' } }, scripts);
      const resources = [workflow, repositories({ s3 }), secretOf(MINIO_LOGIN)];
      writeFileSync(join(scratch, 'large.yaml'), resources.map((each) => JSON.stringify(each)).join('\n---\n'));
      const ms = withPeakMemory(windlass('run', 'large.yaml', '--runtime', 'sandbox', '--host-tools'), onPeak);
      const work = `1 GiB through S3 and back, archive \`${name}\``;
      yield { work: `${work}: the engine's peak memory`, value: megabytes, unit: 'MB', reach: 200 };
      yield { work: `${work}: the whole run`, value: ms / 1000, unit: 's' };
    }
    withPeakMemory(BARE_NODE, onPeak);
    yield { work: 'Peak memory of `node -e 0`', value: megabytes, unit: 'MB' };
  } finally {
    await stop();
  }
}
