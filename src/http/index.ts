// One HTTP client, with proxies, that can also reach a run's own pods.
export { connectionFaultOf, isBusyStatus, retryAfterMsOf, TRUST_HINT, withRetries } from './faults.ts';
export { fencedAddresses, isFenced, withinFence, type Fence } from './fence.ts';
export { hostOf, isLoopback } from './proxy.ts';
export {
  headerList,
  httpRequest,
  isStreamed,
  openHttp,
  readBody,
  type HttpRequest,
  type HttpResponse,
  type StreamedBody,
} from './request.ts';
export { basicAuthorization, connectDirectly, openRoute, type Connect } from './route.ts';
export { watchForSilence } from './silence.ts';
