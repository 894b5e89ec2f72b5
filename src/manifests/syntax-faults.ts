// A parser says where it stumbled. This says what the user did.
import type { Diagnostic } from './diagnostics.ts';
import { codeOf } from './format.ts';
import type { Span } from './source.ts';

const CONFLICT_MARKER = /^(?:<{7}|>{7})(?= )/m;
const CONTROL_CHARACTER = /[^\P{Cc}\t\n\u0085]/u;

/** What a template or a paste from a web page leaves behind. The parser often stumbles a line or two after these. */
const LEFTOVERS = [
  [/^\s*```/, 'remove the Markdown code fence'],
  [/^\s*\/\//, 'a comment starts with #, and JSON has none'],
  [/^ *\u00A0|[:-]\u00A0/, 'a no-break space stands where YAML needs an ordinary one'],
  [
    /(?:^|[:-]) *\{\{(?:- | *(?:\$?\.[A-Z]|(?:include|toYaml|if|range|with|end)\b))/,
    'this looks like a Helm template; pipe the output of "helm template" into windlass',
  ],
] as const;

const SLIPS = [
  [/(?:^|[:[,-]) *[\u2018\u201C]/, "curly quotes don't quote in YAML or JSON; type \" or '"],
  [/(?:^|[:[,-]) *\{\{/, 'a value that starts with {{ must be quoted'],
  [/: [^"'[{|>].*: /, 'a value that holds ": " must be quoted'],
] as const;

/** `reason` is the parser's, for stopping at `stop`. */
export function syntaxFault(document: Span, stop: Span, reason: string): Diagnostic {
  const cause = foreignText(document) ?? indentingTab(document, stop.start);
  return { severity: 'error', code: 'yaml-syntax', ...(cause ?? { span: stop, message: reason, hint: hintAt(stop) }) };
}

type Cause = Pick<Diagnostic, 'span' | 'message' | 'hint'>;

function foreignText({ source, start, end }: Span): Cause | undefined {
  const text = source.text.slice(start, end);
  const spanOf = ({ 0: found, index }: RegExpExecArray) => ({
    source,
    start: start + index,
    end: start + index + found.length,
  });
  const marker = CONFLICT_MARKER.exec(text);
  if (marker) return { span: spanOf(marker), message: 'the file has a merge conflict', hint: 'finish the merge' };
  const control = CONTROL_CHARACTER.exec(text);
  if (!control) return undefined;
  const code = codeOf(control[0]);
  const hint = code === 'U+001B' ? 'it starts a colour code; save the text without colours' : 'remove it';
  return { span: spanOf(control), message: `YAML does not allow the control character ${code}`, hint };
}

/** The parser may notice a tab only on the line after it. JSON may be indented with tabs. */
function indentingTab({ source, start, end }: Span, at: number): Cause | undefined {
  const { text } = source;
  if (/^\s*\{\s*"/.test(text.slice(start, end))) return undefined;
  const line = text.lastIndexOf('\n', at - 1) + 1;
  for (const lineStart of [line, text.lastIndexOf('\n', line - 2) + 1]) {
    const indentation = /^ *\t/.exec(text.slice(lineStart, lineStart + 200))?.[0];
    if (indentation === undefined) continue;
    const span = { source, start: lineStart + indentation.length - 1, end: lineStart + indentation.length };
    return { span, message: 'this line is indented with a tab', hint: 'YAML allows only spaces for indentation' };
  }
  return undefined;
}

function hintAt({ source: { text }, start }: Span): string | undefined {
  const [rest = ''] = text.slice(start, start + 200).split('\n', 1);
  const lines = (text.slice(Math.max(0, start - 400), start) + rest).split('\n');
  const [here = '', ...before] = lines.slice(-3).reverse();
  const found =
    [...LEFTOVERS, ...SLIPS].find(([pattern]) => pattern.test(here)) ??
    LEFTOVERS.find(([pattern]) => before.some((line) => pattern.test(line)));
  return found?.[1];
}
