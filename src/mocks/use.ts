import { spanOf, type Diagnostic } from '../manifests/index.ts';
import { CONDITIONS, type Answer, type Mock } from './schema.ts';
import type { Selector } from './selector.ts';

/** Which mocks were asked and which answers applied, in one run or over several. */
export class MockUse {
  /** By selector, since each run binds a copy of a mock. */
  readonly #reached = new Set<Selector>();
  readonly #used = new Set<Answer>();

  note({ selector }: Mock, answer: Answer | undefined): void {
    this.#reached.add(selector);
    if (answer) this.#used.add(answer);
  }

  add(other: MockUse): void {
    for (const selector of other.#reached) this.#reached.add(selector);
    for (const answer of other.#used) this.#used.add(answer);
  }

  /** The answers among these that never applied, though their task ran. */
  idleAmong(mocks: readonly Mock[]): Diagnostic[] {
    return mocks
      .filter(({ selector }) => this.#reached.has(selector))
      .flatMap(({ selector, span, answers }) =>
        answers.flatMap((answer) => {
          const condition = CONDITIONS.find((name) => answer[name]);
          const hasItem = selector.segments.some(({ item }) => item !== undefined);
          if (this.#used.has(answer) || (!condition && (!hasItem || answers.length > 1))) return [];
          const what = condition
            ? `never with ${condition === 'params' ? 'these params' : `this ${condition}`}`
            : 'has no such item';
          const message = `this mock never applied: "${selector.written.value.replace(/\[\d+\]/g, '')}" ran, but ${what}`;
          return {
            severity: 'error',
            code: 'idle-mock',
            span: condition ? spanOf(answer, condition) : span,
            message,
          } as const;
        }),
      );
  }
}
