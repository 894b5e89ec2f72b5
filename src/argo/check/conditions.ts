import { checkWhen } from '../../expr/when/index.ts';
import type { Report, Text } from '../../manifests/index.ts';
import type { Document } from '../model/shelf.ts';
import { callsOf } from '../model/template.ts';
import { isPlain, withStandIns } from '../references/tags.ts';
import type { Template } from '../schema/template.ts';

// A number, a word and a truth value, each as long as the tag that it stands for.
const FILLERS = [
  (length: number) => '1'.padStart(length, '0'),
  (length: number) => 'x'.repeat(length),
  (length: number) => 'true'.padEnd(length),
];

function conditionsIn(template: Template): Text[] {
  return callsOf(template).flatMap(({ when, inline }) => [
    ...(when ? [when] : []),
    ...(inline ? conditionsIn(inline) : []),
  ]);
}

/** A `when` with tags is doubted only if it fails in the same way whatever they hold. */
export async function checkConditions({ spec }: Document, report: Report): Promise<void> {
  for (const when of (spec.templates ?? []).flatMap(conditionsIn)) {
    const attempt = async (fill: (length: number) => string) => (await checkWhen(withStandIns(when, fill)))[0];
    const [problem, ...others] = await Promise.all(FILLERS.map(attempt));
    if (!problem || others.some((other) => other?.message !== problem.message)) continue;
    const { start, end, message, hint } = problem;
    const severity = isPlain(when) ? 'error' : 'warning';
    report.add({ severity, code: 'when', span: when.spanOf(start, end), message, hint });
  }
}
