import { outcomeOfFault } from '../../dialect/index.ts';
import { wentWrong, type Interruption } from '../../kernel/index.ts';
import type { NodeOutcome, NodeResult } from '../model/journal.ts';
import type { Call } from '../schema/template.ts';

/** Turns a fault in the input into the node's outcome. Every layer that holds something must see an outcome. */
export async function catchingFaults(work: () => Promise<NodeOutcome> | NodeOutcome): Promise<NodeOutcome> {
  try {
    return await work();
  } catch (caught) {
    return outcomeOfFault(caught, {});
  }
}

export function failed(message: string | undefined, result: NodeResult = {}): NodeOutcome {
  return { phase: 'failed', message, result };
}

const SHUTDOWNS = new Map([
  ['stop', "Stopped with strategy 'Stop'"],
  ['terminate', "Stopped with strategy 'Terminate'"],
]);

export function messageOf(interruption: Interruption | undefined): string | undefined {
  return interruption && (SHUTDOWNS.get(interruption.cause) ?? interruption.message);
}

export function isTolerated({ continueOn }: Call, outcome: Pick<NodeOutcome, 'phase'>): boolean {
  if (!wentWrong(outcome)) return true;
  return (outcome.phase === 'failed' ? continueOn?.failed : continueOn?.error) === true;
}
