// The mock runtime: pods whose containers all act their parts, and a clock on which waiting takes no time.
export { createMockDriver } from './driver.ts';
export { VirtualClock } from './virtual-clock.ts';
export { MOCK_ARTIFACTS, refuseConnection } from './world.ts';
