import type { Problem } from '../../expr/errors.ts';
import type { Expression } from '../../expr/index.ts';
import { textsIn, type Span, type Text } from '../../manifests/index.ts';
import { Code } from '../schema/texts.ts';
import { hasExpression, type ExpressionTag } from './tags.ts';

let language: typeof import('../../expr/index.ts') | undefined;

/** The expression language is large, so it is loaded only for resources that use it. */
export async function loadExpressionsFor(decoded: unknown): Promise<void> {
  if (language || !textsIn(decoded).some((text) => text instanceof Code || hasExpression(text))) return;
  language = await import('../../expr/index.ts');
}

/** An expression and where its parts stand in the user's file. */
export interface PlacedExpression {
  readonly expression: Expression;
  readonly spanOf: (part: Pick<Problem, 'start' | 'end'>) => Span;
}

function compile(source: string): Expression {
  if (!language) throw new Error('an expression was met before the language was loaded');
  return language.compile(source);
}

export function expressionOfTag({ text, start, source }: ExpressionTag): PlacedExpression {
  const offset = start + '{{='.length;
  return { expression: compile(source), spanOf: (part) => text.spanOf(offset + part.start, offset + part.end) };
}

/** `source` is the text once its tags are filled in. */
export function expressionOfText(text: Text, source = text.value): PlacedExpression {
  return {
    expression: compile(source),
    spanOf: ({ start, end }) => (source === text.value ? text.spanOf(start, end) : text.span),
  };
}
