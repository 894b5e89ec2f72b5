// The `kubernetes` runtime: a pod driver that makes one real pod for each plan. The rules of a pod are not here: the
// pod's agent (src/agent) runs the same driver as any machine does, and this listens to it. `spec` turns a
// plan into a pod, `link` talks to its agent, and the agent shares layout.ts, protocol.ts and scripts.ts.
export { createClusterDriver } from './driver.ts';
export { removeRunObjects } from './remains.ts';
export type { ClusterSetup, SuppliedObject } from './setup.ts';
