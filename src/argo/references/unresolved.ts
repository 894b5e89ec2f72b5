// Why a name has no value, in the same words before and during a run.
import { DiagnosticError, didYouMean, nearest, type Span } from '../../manifests/index.ts';
import { UNKNOWN, type Frames } from './bindings.ts';
import { childrenOf, hasChildren, lookUp, missingFrame } from './lookup.ts';
import { FRAMES } from './variables.ts';

export function unresolved(name: string, frames: Frames, span: Span): DiagnosticError {
  const { message = `"${name}" is not defined`, hint } = cause(name, frames);
  return new DiagnosticError('unresolved-reference', span, message, hint);
}

export function absent(name: string, frames: Frames, span: Span): DiagnosticError {
  const [root, call = ''] = name.split('.');
  if (root === 'workflow') {
    const hint = 'wait for the step that sets it, or use ?? in an expression';
    return new DiagnosticError('absent-value', span, `nothing has set "${name}" yet`, hint);
  }
  const status = root === 'steps' || root === 'tasks' ? frames[root]?.get(call)?.status : undefined;
  const why = status === undefined ? '' : `: "${call}" ${status === null ? 'did not run' : `is ${status}`}`;
  const hint = name.includes('.artifacts.')
    ? 'mark the artifact that receives it "optional: true"'
    : 'give the output a valueFrom.default or the input a default, or use ?? in an expression';
  return new DiagnosticError('absent-value', span, `"${name}" has no value${why}`, hint);
}

const ONLY_SOME_CALLS: readonly (readonly [RegExp, string])[] = [
  [/^ip$/, 'only a daemon has an ip'],
  [/^exitCode$/, 'only a template that runs containers has an exit code, and a loop has none'],
  [/^outputs\.result$/, 'only a template with a main container, and an http or data template, has a result'],
  [/^outputs\.parameters$/, 'only a loop gathers its parameters; name one of them'],
];

function cause(name: string, frames: Frames): { message?: string; hint?: string } {
  const frame = missingFrame(frames, name);
  if (frame) return { message: `"${name}" is not in scope here`, hint: `it exists only ${FRAMES[frame].where}` };
  if (name === 'workflow.failures') return { hint: "it exists only in the workflow's exit handler and hooks" };
  if (name.startsWith('workflow.outputs.') && !corrected(name, frames))
    return { hint: 'no output has that globalName' };
  if (/[\s|([]/.test(name)) return { hint: 'a plain tag holds only a name; an expression starts with "{{="' };
  const [root, call = '', ...rest] = name.split('.');
  const calls = root === 'steps' || root === 'tasks' ? frames[root] : undefined;
  if (calls?.get(call)) {
    const [, hint] = ONLY_SOME_CALLS.find(([pattern]) => pattern.test(rest.join('.'))) ?? [];
    if (hint) return { hint };
    if (rest[1] === 'artifacts' && calls.get(call)?.gatheredParameters)
      return {
        hint: "a loop doesn't gather artifacts; give each item a key in one folder, and read the folder by its key",
      };
  }
  return calls?.whyHidden?.(call) ?? { hint: suggestion(name, frames) };
}

/** The name in scope that this one is most likely a slip for. */
export function corrected(name: string, frames: Frames): string | undefined {
  let path = '';
  for (const segment of name.split('.')) {
    const written = path === '' ? segment : `${path}.${segment}`;
    const near = exists(written, frames) ? segment : nearest(segment, childrenOf(frames, path));
    if (near === undefined) return undefined;
    path = path === '' ? near : `${path}.${near}`;
  }
  return path !== name && lookUp(frames, path) !== undefined ? path : undefined;
}

function suggestion(name: string, frames: Frames): string | undefined {
  const meant = corrected(name, frames);
  if (meant !== undefined) return `did you mean "${meant}"?`;
  const segments = name.split('.');
  const wrong = segments.findIndex((_, index) => !exists(segments.slice(0, index + 1).join('.'), frames));
  const known = wrong < 0 ? name : segments.slice(0, wrong).join('.');
  const children = [];
  for (const child of childrenOf(frames, known)) if (child !== UNKNOWN && children.push(child) > 100) break;
  const choices = didYouMean(segments[wrong] ?? '', children);
  if (known === '') return choices;
  return children.length === 0 ? `there is nothing under "${known}" here` : choices && `after "${known}.", ${choices}`;
}

function exists(name: string, frames: Frames): boolean {
  return hasChildren(frames, name) || lookUp(frames, name) !== undefined;
}
