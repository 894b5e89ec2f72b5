import type { ArtifactStore, Runtime } from '../../pod/index.ts';

/** Keeps nothing and deletes nothing. Every location holds one object. */
export const MOCK_ARTIFACTS: ArtifactStore = {
  load: () => Promise.resolve(false),
  save: () => Promise.resolve(),
  list: (location) =>
    Promise.resolve([`${'key' in location ? location.key.replace(/\/?$/, '/') : '/'}mock`.replace(/^\//, '')]),
  remove: () => Promise.resolve(),
  removeAll: () => Promise.resolve(new Map()),
};

export const refuseConnection: Runtime['connect'] = () =>
  Promise.reject(new Error('the mock runtime makes no connections'));
