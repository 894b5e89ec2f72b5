import type { OssLocation } from '../../pod/index.ts';
import type { StoreSetup } from '../setup.ts';
import { isLocalOrNumeric, parseEndpoint } from './addresses.ts';
import type { Bucket } from './bucket.ts';
import { keysOf, s3Api, type S3Server } from './s3-api.ts';
import { s3Objects } from './s3-protocol.ts';
import { createBucket } from './s3.ts';

/** Alibaba Cloud's OSS, through the S3 API that its endpoints also serve. */
export function openOss(location: OssLocation, setup: StoreSetup): Bucket {
  const endpoint = parseEndpoint(location.endpoint, 'https');
  const sessionToken = location.securityToken?.trim();
  if (sessionToken && !/^[ -~]+$/.test(sessionToken)) throw new Error('securityToken must be one line of ASCII');
  const server: S3Server = {
    endpoint,
    bucket: location.bucket,
    region: /(?:^|\.)oss-([\w-]+?)(?:-internal)?\.aliyuncs\.com$/.exec(endpoint.hostname)?.[1],
    addressingStyle: isLocalOrNumeric(endpoint) ? 'path' : 'virtual-hosted',
    keys: keysOf(location, setup),
    sessionToken,
  };
  const api = s3Api(server, setup.connect);
  return {
    ...s3Objects(api),
    async prepare(signal) {
      if (location.createBucket) await createBucket(api, { method: 'PUT' }, signal);
    },
  };
}
