import { formatDiagnostic, type Diagnostic, type JsonObject } from '../../manifests/index.ts';
import { forCallers } from '../diagnostics.ts';
import { manifestOf } from '../manifest.ts';
import { refuseErrors } from '../refusal.ts';
import { namespaceOf, type Call } from './request.ts';

const MOST_WARNINGS = 8;
const LONGEST_WARNING = 400;

export function answer(c: Call, resource: JsonObject): Response {
  return c.body(JSON.stringify(resource), 200, { 'content-type': 'application/json' });
}

/** Upstream's bodies have no place for warnings, so they go where Kubernetes puts its own. */
export function warnOf(c: Call, diagnostics: readonly Diagnostic[]): void {
  for (const diagnostic of diagnostics.slice(0, MOST_WARNINGS)) {
    const text = formatDiagnostic(forCallers(diagnostic), { quoteLine: false })
      .replace(/\n\s*/g, '; ')
      .replace(/[^ -~]/g, '?');
    c.header('warning', `299 - ${JSON.stringify(text.slice(0, LONGEST_WARNING))}`, { append: true });
  }
}

/** Answers with the resource itself, if it is valid. */
export async function lint(c: Call, resource: JsonObject): Promise<Response> {
  const diagnostics = await c.var.backend.lint(namespaceOf(c), manifestOf(resource));
  refuseErrors(diagnostics);
  warnOf(c, diagnostics);
  return answer(c, resource);
}
