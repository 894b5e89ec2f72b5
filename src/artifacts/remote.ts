import type { BucketLocation } from '../pod/index.ts';
import type { Bucket } from './buckets/bucket.ts';
import type { RemoteObject } from './buckets/remote-object.ts';
import type { StoreSetup } from './setup.ts';

/** Loads only the client that the location needs. */
export async function openRemote(location: BucketLocation, setup: StoreSetup): Promise<RemoteObject> {
  const { remoteObject } = await import('./buckets/remote-object.ts');
  return remoteObject(await openBucket(location, setup), location);
}

async function openBucket(location: BucketLocation, setup: StoreSetup): Promise<Bucket> {
  // The name becomes part of a host or a path. Azure's own containers start with `$`.
  if (!/^[$a-z\d][\w.-]*$/i.test(location.bucket)) throw new Error(`"${location.bucket}" is not a bucket's name`);
  switch (location.kind) {
    case 's3':
      return (await import('./buckets/s3.ts')).openS3(location, setup);
    case 'oss':
      return (await import('./buckets/oss.ts')).openOss(location, setup);
    case 'gcs':
      return (await import('./buckets/gcs.ts')).openGcs(location, setup);
    case 'azure':
      return (await import('./buckets/azure.ts')).openAzure(location, setup);
  }
}
