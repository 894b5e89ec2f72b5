// A run that this machine drives and whose pods are on a cluster: reaching the cluster, and what the run finds there.
export { libraryOn } from './library.ts';
export { clientFor, pinned } from './reach.ts';
export { removeFromCluster } from './remains.ts';
export { surveyCluster } from './survey.ts';
