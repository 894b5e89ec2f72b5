// One HTTP client, with proxies, that can also reach a run's own pods.
export { connectionFaultOf, isBusyStatus, retryAfterMsOf, TRUST_HINT, withRetries } from './faults.ts';
export { fencedAddresses, isFenced, withinFence, type Fence } from './fence.ts';
export { isLoopback } from './proxy.ts';
export { httpRequest, openHttp, readBody, type HttpRequest, type HttpResponse } from './request.ts';
export { basicAuthorization, connectDirectly, openRoute, type Connect } from './route.ts';
