import { wentWrong, type Scope } from '../../kernel/index.ts';
import { phaseOf, type NodeOutcome } from '../model/journal.ts';
import type { CallEnd } from './call.ts';

type Phase = NodeOutcome['phase'];

/** The daemons among one template's calls. Each lets the others go on once it is ready, but may die later. */
export class Daemons {
  readonly #ready = new Map<string, CallEnd>();
  readonly #deaths = new Map<string, Phase>();

  /** Any call may be given; those that aren't running daemons are passed over. */
  watch(name: string, end: CallEnd): void {
    const stopped = end.ended?.stopped;
    if (!stopped) return;
    this.#ready.set(name, end);
    void stopped.then((last) => last && wentWrong(last) && this.#deaths.set(name, last.phase));
  }

  /** Those of `names`, or of all, that have died by now, as they ended. That depends on timing, so it is journalled. */
  async dead(
    scope: Scope,
    fact: string,
    names: readonly string[] = [...this.#ready.keys()],
  ): Promise<Map<string, CallEnd>> {
    const watched = names.filter((name) => this.#ready.has(name));
    const dead = new Map<string, CallEnd>();
    if (watched.length === 0) return dead;
    const phases = await scope.decide(fact, () => watched.map((name) => this.#deaths.get(name) ?? null));
    for (const [index, name] of watched.entries()) {
      const [end, phase] = [this.#ready.get(name), phases[index]];
      if (!end?.ended || !phase) continue;
      const ended = { ...end.ended, phase, result: {} };
      dead.set(name, { ...end, ended, view: { ...end.view, status: phaseOf(ended) } });
    }
    return dead;
  }
}
