import { reporting } from '../../dialect/index.ts';
import { spellPath } from '../../expr/errors.ts';
import type { Expression } from '../../expr/index.ts';
import { DiagnosticError, textsIn, type Diagnostic, type Report, type Text } from '../../manifests/index.ts';
import type { Setting } from '../model/settings.ts';
import { isArtifact, isContent, UNKNOWN, type Bindings } from '../references/bindings.ts';
import { expressionOfTag, expressionOfText, type PlacedExpression } from '../references/expressions.ts';
import { hasChildren, lookUp, missingFrame } from '../references/lookup.ts';
import { notText } from '../references/resolve.ts';
import { isPlain, partsOf, spanOfTag, tagsOf, writtenTag, type Part, type Reference } from '../references/tags.ts';
import { corrected, unresolved } from '../references/unresolved.ts';
import { Code, Pointer } from '../schema/texts.ts';

/** Checks every tag and expression in a piece of a workflow against what is in scope there. */
export function checkReferences(decoded: unknown, bindings: Bindings, report: Report): void {
  const complain = ({ severity, ...rest }: Diagnostic) =>
    report.add({ ...rest, severity: bindings.keepsUnresolved ? 'warning' : severity });
  const checkPart = (part: Part): void => {
    if (typeof part === 'string') return;
    if (part.kind === 'expression') checkExpression(expressionOfTag(part), bindings).forEach(complain);
    else if (part.kind === 'malformed')
      complain(new DiagnosticError('malformed-tag', spanOfTag(part), part.message, part.hint).diagnostic);
    else if (part.nested) part.nested.forEach(checkPart);
    else checkReference(part, bindings).forEach(complain);
  };
  for (const text of textsIn(decoded)) {
    const tags = tagsOf(text);
    tags.forEach(checkPart);
    if (!(text instanceof Code) || tags.length > 0) continue;
    for (const diagnostic of checkExpression(expressionOfText(text), bindings)) report.add(diagnostic);
  }
}

function checkReference(tag: Reference, bindings: Bindings): Diagnostic[] {
  const { name, text } = tag;
  const value = lookUp(bindings, name);
  if (value !== undefined)
    return isArtifact(value) && !(text instanceof Pointer) ? [notText(name, tag).diagnostic] : [];
  const { diagnostic } = unresolved(name, bindings, spanOfTag(tag));
  if (!tag.shared) return [diagnostic];
  const isOurs = missingFrame(bindings, name) !== undefined || corrected(name, bindings) !== undefined;
  const message = `${diagnostic.message}, so ${writtenTag(tag)} stays as text`;
  return isOurs ? [{ ...diagnostic, severity: 'warning', code: 'kept-reference', message }] : [];
}

function checkExpression({ expression, spanOf }: PlacedExpression, bindings: Bindings): Diagnostic[] {
  const missing = expression.reads
    .filter(({ path, required }) => !isDefined(path.slice(0, Math.max(1, required)), bindings))
    .map((read): Diagnostic => {
      const { diagnostic } = unresolved(read.path.join('.'), bindings, spanOf(read));
      return { ...diagnostic, hint: hintFor(read, bindings) ?? diagnostic.hint };
    });
  // A name that doesn't exist is not a string either, and complaints about its type would only mislead.
  const stringVariables = missing.length === 0 && !(bindings.http ?? bindings.data ?? bindings.cron ?? bindings.event);
  const problems = expression.check({ stringVariables }).map((problem): Diagnostic => {
    const { severity, message, hint } = problem;
    return { severity, code: 'expression', span: spanOf(problem), message, hint };
  });
  return [...problems, ...missing];
}

function isDefined(path: readonly string[], bindings: Bindings): boolean {
  const name = path.join('.');
  if (hasChildren(bindings, name) || lookUp(bindings, name) !== undefined) return true;
  // Only a structure, such as an HTTP response, has members of its own.
  const root = lookUp(bindings, path[0] ?? '');
  return root !== undefined && root !== null && !isContent(root);
}

function hintFor({ path, dashed }: Expression['reads'][number], bindings: Bindings): string | undefined {
  if (dashed && (isDefined(dashed.path, bindings) || corrected(dashed.path.join('.'), bindings))) {
    return `a dash subtracts; ${dashed.hint}`;
  }
  const meant = corrected(path.join('.'), bindings);
  return meant && `did you mean ${spellPath(meant.split('.'))}?`;
}

/** A setting with tags in it is read during the run. */
export function checkSetting(text: Text | undefined, setting: Setting<unknown>, report: Report): void {
  if (text && isPlain(text)) reporting(report, () => setting(text.value, text.span));
}

/** The text, if all that it reads is known before the run. */
export function knownText(text: Text, bindings: Bindings): string | undefined {
  const pieces = partsOf(text).map((part) => {
    const value = typeof part === 'string' ? part : part.kind === 'reference' && lookUp(bindings, part.name);
    return typeof value === 'string' ? value : UNKNOWN;
  });
  return pieces.includes(UNKNOWN) ? undefined : pieces.join('');
}
