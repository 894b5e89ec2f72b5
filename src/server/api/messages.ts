import type { Json } from '../../manifests/index.ts';
import { MachineError } from '../../system/index.ts';
import { streamOf } from '../http/streams.ts';
import { REASONS, Refusal } from '../refusal.ts';
import type { Call } from './request.ts';

/** Streams messages, which come in batches, as server-sent events to a client that asks for those, else one a line. */
export function streamMessages(c: Call, batches: (signal: AbortSignal) => AsyncIterable<readonly Json[]>): Response {
  const asEvents = c.req.header('accept')?.includes('text/event-stream') ?? false;
  const frame = (message: Json) => (asEvents ? `data: ${JSON.stringify(message)}\n\n` : `${JSON.stringify(message)}\n`);
  async function* framed(signal: AbortSignal) {
    try {
      for await (const batch of batches(signal)) {
        if (batch.length > 0) yield batch.map((result) => frame({ result })).join('');
      }
    } catch (error) {
      if (!(error instanceof Refusal || error instanceof MachineError)) throw error;
      const { code, status } = REASONS[error instanceof Refusal ? error.reason : 'unavailable'];
      yield frame({ error: { grpc_code: code, http_code: status, message: error.message } });
    }
  }
  return streamOf(c, framed, asEvents ? 'text/event-stream' : 'application/json');
}
