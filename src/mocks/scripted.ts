import { suspendedForMs, type Blueprint, type Position } from '../dialect/index.ts';
import type { Mocks, NamedValue, NodeRecord, Reply } from '../kernel/index.ts';
import {
  everyContainerOf,
  type ActClock,
  type PodAttempt,
  type PodDriver,
  type PodPlan,
  type PodResult,
} from '../pod/index.ts';
import { createMockDriver } from '../runtimes/mock/index.ts';
import { matchesWildcard } from '../text/index.ts';
import { actsFor, replyFor } from './acts.ts';
import { replaces, type BoundMock } from './bind.ts';
import { Positions } from './positions.ts';
import { hasRealAnswer, type Answer } from './schema.ts';
import { fits } from './selector.ts';
import { MockUse } from './use.ts';
import { isSameValue } from './values.ts';

export interface MockSetup {
  readonly blueprint: Blueprint;
  /** The first that has an answer gives it. */
  readonly mocks: readonly BoundMock[];
  /** What no mock names is done in a `real` run, and otherwise succeeds at once. A `test` waits for timed suspends. */
  readonly mode: 'real' | 'dry' | 'test';
  readonly clock: ActClock;
  /** Sees each plan before it is run or acted. */
  readonly onPod?: (plan: PodPlan) => void;
  readonly paramsOf: (node: NodeRecord) => readonly NamedValue[];
}

const NO_STEPS: ReadonlyMap<string, Answer> = new Map();

/** The mocks of one run. */
export class ScriptedMocks implements Mocks {
  readonly bypassesCache: boolean;
  readonly use = new MockUse();
  readonly #setup: MockSetup;
  readonly #positions: Positions;
  readonly #actor: PodDriver;
  readonly #amongReal: boolean;

  constructor(setup: MockSetup) {
    const { mode, mocks, blueprint, clock } = setup;
    this.#setup = setup;
    this.#positions = new Positions(blueprint);
    this.#actor = createMockDriver(clock);
    this.#amongReal = mode === 'real' || mocks.some(hasRealAnswer);
    this.bypassesCache = mode !== 'test';
  }

  runPod(node: NodeRecord, plan: PodPlan, attempt: PodAttempt, driver: PodDriver): Promise<PodResult> {
    const { mode, clock, onPod } = this.#setup;
    onPod?.(plan);
    const position = this.#positions.of(node);
    const whole = position && this.#answerFor(node, position);
    const steps = position && this.#setup.mocks.length > 0 ? this.#stepAnswers(node, position) : NO_STEPS;
    const actsAll = whole ? !whole.real : mode !== 'real';
    const acts = actsFor(plan, { position, whole, steps, actsAll, amongReal: this.#amongReal }, mode === 'real');
    if (acts.size === 0) return driver.run(plan, attempt);
    const isWhole = acts.size === everyContainerOf(plan).length;
    return (isWhole ? this.#actor : driver).run(plan, { ...attempt, script: { clock, acts } });
  }

  replyTo(node: NodeRecord): Reply | undefined {
    const { mode, mocks } = this.#setup;
    const position = mode === 'real' && mocks.length === 0 ? undefined : this.#positions.of(node);
    if (!position || position.callee.kind === 'pod') return undefined;
    const { kind, type } = position.callee;
    const answer = this.#answerFor(node, position);
    if (answer?.real) return undefined;
    // Unanswered, an approval waits as it would anyway, where `resume` can reach it.
    if (answer?.hang && kind === 'approval') return undefined;
    // A group's tasks answer for themselves, and a data template can work on what the mock store lists.
    if (!answer && (mode === 'real' || kind === 'group' || kind === 'unknown' || type === 'data')) return undefined;
    if (!answer && mode === 'test' && suspendedForMs(node) !== undefined) return undefined;
    return replyFor(position, answer, this.#amongReal);
  }

  remarkOn(pod?: PodResult): string | undefined {
    if (this.#setup.mode !== 'real') return undefined;
    const started = pod?.containers.filter(({ startedAt }) => startedAt !== undefined) ?? [];
    const mocked = started.filter((container) => container.mocked);
    if (pod && mocked.length === 0) return undefined;
    return mocked.length === started.length ? 'mocked' : `mocked ${mocked.map(({ label }) => label).join(', ')}`;
  }

  #stepAnswers(node: NodeRecord, position: Position): Map<string, Answer> {
    return new Map(
      position.callee.steps.flatMap(({ name, container }) => {
        const answer = this.#answerFor(node, position, name);
        return answer ? [[container, answer] as const] : [];
      }),
    );
  }

  #answerFor(node: NodeRecord, position: Position, step?: string): Answer | undefined {
    let first: Answer | undefined;
    for (const mock of this.#setup.mocks) {
      const { selection } = mock;
      const isMeant =
        step === undefined
          ? selection.step === undefined && replaces(mock, position.callee) && !this.#isWholeRun(position)
          : selection.step !== undefined && matchesWildcard(selection.step, step);
      if (!isMeant || !fits(selection, position, { anyItem: true })) continue;
      const answer = fits(selection, position)
        ? mock.answers.find((each) => this.#holds(each, node, position))
        : undefined;
      this.use.note(mock, answer);
      first ??= answer;
    }
    return first;
  }

  #isWholeRun({ call, callee }: Position): boolean {
    return callee.kind === 'group' && call === this.#setup.blueprint.roots[0];
  }

  #holds({ attempt, round, params }: Answer, node: NodeRecord, position: Position): boolean {
    if (attempt && !attempt.includes(attemptOf(position))) return false;
    if (round && !round.includes(roundOf(position))) return false;
    if (!params) return true;
    const received = new Map(this.#setup.paramsOf(node).map(({ name, value }) => [name, value]));
    return params.every(({ key, value }) => {
      const text = received.get(key.value);
      return text !== undefined && isSameValue(value, text);
    });
  }
}

/** Of the task itself or, if that has no retries, of the nearest group around it that has. */
function attemptOf(position: Position): number {
  let at: Position | undefined = position;
  while (at && at.attempt === undefined) at = at.outer;
  return at?.attempt ?? 1;
}

/** How many times the run has entered the group that the task is written in, on its way here. */
function roundOf({ outer }: Position): number {
  let count = outer ? 0 : 1;
  for (let at = outer; at; at = at.outer) if (at.callee === outer?.callee) count++;
  return count;
}
