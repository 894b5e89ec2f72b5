// Which PipelineRuns an event starts, by their annotations.
import { AS_CODE, listIn } from '../../../dialect/as-code.ts';
import type { Resource } from '../../../manifests/index.ts';
import { guardsHold } from '../../../pod/index.ts';
import { matchesWildcard } from '../../../text/index.ts';

const CEL_TOKEN = /("(?:[^"\\]|\\.)*"?|'(?:[^'\\]|\\.)*'?)(\s*\.pathChanged\(\))?|(?<![\w.])[a-z_]\w*/gi;

export function waitsForEvent({ annotations }: Resource): boolean {
  return [...annotations.keys()].some((key) => key.startsWith(`${AS_CODE}on-`));
}

/** The event that a run is mainly for, if it says. */
export function eventOf({ annotations }: Resource): string | undefined {
  const listed = annotations.get(`${AS_CODE}on-event`);
  const cel = annotations.get(`${AS_CODE}on-cel-expression`)?.value;
  const events = cel
    ? Array.from(cel.matchAll(/\bevent\s*==\s*["'](\w+)/g), ([, event]) => event)
    : listed && listIn(listed);
  return events?.includes('pull_request') ? 'pull_request' : events?.[0];
}

/** Why the event would not start the run; undefined if it would. Every path counts as changed. */
export async function whyPassedOver(
  { annotations }: Resource,
  event: string,
  values: ReadonlyMap<string, string>,
): Promise<string | undefined> {
  const annotation = (name: string) => annotations.get(AS_CODE + name);
  const [cel, events, branches] = ['on-cel-expression', 'on-event', 'on-target-branch'].map(annotation);
  if (cel) return whyNotByCel(cel.value, event, values);
  if (!events || !branches) return annotation('on-comment') ? 'a comment starts it' : 'it names no event and branch';
  if (!listIn(events).includes(event)) return `it is for ${listIn(events).join(' or ')}`;
  if (annotation('on-label')) return 'a label starts it';
  const asRef = (name: string) => (/^refs\/(?:heads|tags)\//.test(name) ? name : `refs/heads/${name}`);
  const target = values.get('target_branch');
  const fits =
    target === undefined || listIn(branches).some((pattern) => matchesWildcard(asRef(pattern), asRef(target)));
  return fits ? undefined : `it is for the branch ${listIn(branches).join(' or ')}`;
}

async function whyNotByCel(expression: string, event: string, values: ReadonlyMap<string, string>) {
  const variables = new Map([...values, ['event', event], ['event_title', ''], ['target_url', values.get('repo_url')]]);
  const cel = expression.replace(CEL_TOKEN, (token, literal: string | undefined, changed: string | undefined) => {
    if (literal) return changed ? 'true' : token;
    // Looking into a map that is empty fails, which `||` and `&&` forgive if the other side decides.
    if (['body', 'headers', 'files'].includes(token)) return 'dyn({})';
    return variables.has(token) ? JSON.stringify(variables.get(token) ?? '') : token;
  });
  const holds = await guardsHold([{ cel }]).catch(() => undefined);
  if (holds) return undefined;
  return holds === false ? 'its on-cel-expression is false' : 'its on-cel-expression needs a real event';
}
