import { Hono } from 'hono';
import { Report, toJson, type Diagnostic, type JsonObject, type Resource } from '../../manifests/index.ts';
import type { Backend, Manifest } from '../backend.ts';
import { diagnosticAsJson } from '../diagnostics.ts';
import { bodyOf } from '../http/body.ts';
import type { Env } from '../http/context.ts';
import { textAt, valuesIn } from '../json.ts';
import { isDefinitionKind, isRunKind } from '../kinds.ts';
import { manifestOf, readManifest } from '../manifest.ts';
import { isRefused, Refusal } from '../refusal.ts';
import { runFrom } from '../run-from.ts';
import { definitionNamed } from './templates.ts';
import type { Finding, Verdict } from './wire.ts';

const PASTED = 'pasted.yaml';
const MOST_FINDINGS = 200;

/** `check` says what `submit` would, and changes nothing. Faults in the input are an answer, and not a refusal. */
export function submitRoutes(): Hono<Env> {
  return new Hono<Env>().post('/:verb{(?:check|submit)}', async (c) =>
    c.json(await verdictOn(c.var.backend, await bodyOf(c), c.req.param('verb') === 'check')),
  );
}

async function verdictOn(backend: Backend, body: JsonObject, dryRun: boolean): Promise<Verdict> {
  const namespace = textAt(body, 'namespace');
  if (body.text === undefined) {
    const definition = await definitionNamed(backend, textAt(body, 'kind'), namespace, textAt(body, 'name'));
    const run = runFrom(definition, { params: valuesIn(body), entrypoint: textAt(body, 'entrypoint') });
    return start(backend, namespace, manifestOf(run), dryRun);
  }
  const manifest = { name: PASTED, text: textAt(body, 'text').replaceAll('\r\n', '\n') };
  const resources = readManifest(manifest, new Report());
  if (resources.some(({ kind }) => isRunKind(kind.value))) return start(backend, namespace, manifest, dryRun);

  const findings = findingsOf(
    [...(await backend.lint(namespace, manifest)), ...resources.flatMap(whyUnsavable)],
    manifest,
  );
  const action = resources.length > 0 ? 'save' : 'start';
  if (dryRun || findings.some(({ severity }) => severity === 'error')) return { action, findings };
  for (const resource of resources) await save(backend, namespace, resource);
  return { action, findings, saved: resources.map(({ kind }) => kind.value) };
}

async function start({ runs }: Backend, namespace: string, manifest: Manifest, dryRun: boolean): Promise<Verdict> {
  try {
    const { run, warnings } = await runs.submit(namespace, manifest, { dryRun });
    return { action: 'start', findings: findingsOf(warnings, manifest), uid: dryRun ? undefined : run.uid };
  } catch (error) {
    if (!(error instanceof Refusal) || error.diagnostics.length === 0) throw error;
    return { action: 'start', findings: findingsOf(error.diagnostics, manifest) };
  }
}

function whyUnsavable({ kind, name }: Resource): Diagnostic[] {
  const fault = { severity: 'error', code: 'invalid-value', span: kind.span } as const;
  if (!isDefinitionKind(kind.value))
    return [
      {
        ...fault,
        message: `a ${kind.value} can't be saved here`,
        hint: 'paste it together with the run that needs it',
      },
    ];
  return name ? [] : [{ ...fault, message: `a ${kind.value} needs a metadata.name to be saved under` }];
}

/** As `kubectl apply` would, it replaces one of the same name. */
async function save(
  { definitions }: Backend,
  namespace: string,
  { kind: { value: kind }, name, node }: Resource,
): Promise<void> {
  if (!isDefinitionKind(kind) || !name) return;
  const resource = toJson(node);
  await definitions.create(kind, namespace, resource).catch((error: unknown) => {
    if (!isRefused(error, 'exists')) throw error;
    return definitions.update(kind, namespace, name.value, resource);
  });
}

/** Errors come first, and only a finding in some other text names its file. */
function findingsOf(diagnostics: readonly Diagnostic[], { name }: Manifest): Finding[] {
  const errorsFirst = diagnostics.toSorted((a, b) => Number(b.severity === 'error') - Number(a.severity === 'error'));
  return errorsFirst
    .slice(0, MOST_FINDINGS)
    .map(diagnosticAsJson)
    .map((found) => ({ ...found, file: found.file === name ? undefined : found.file }));
}
