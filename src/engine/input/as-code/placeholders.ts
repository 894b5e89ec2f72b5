import { basename } from 'node:path';
import { GIT_AUTH_SECRET } from '../../../dialect/as-code.ts';
import { nearest, type Report, type Source } from '../../../manifests/index.ts';
import type { Checkout } from './checkout.ts';
import { FilledSource, type Filling } from './filled.ts';

/** `${{ }}` is GitHub Actions'. */
const PLACEHOLDER = /(?<!\$)\{\{([^{}\n]{2,500})\}\}/g;
const OF_EVENT = /^(?:(?:body|headers|files)(?:$|[.[])|cel:)/;
const NO_CHECKOUT = 'this is no git checkout, or it has no commit';
const NO_REMOTE = 'the checkout has no remote';

/** Each standard placeholder, and why it may have no value. */
const STANDARD = new Map(
  Object.entries({
    revision: NO_CHECKOUT,
    repo_url: NO_REMOTE,
    source_url: NO_REMOTE,
    repo_owner: NO_REMOTE,
    repo_name: NO_CHECKOUT,
    source_branch: 'no branch is checked out',
    target_branch: 'the checkout has no branch',
    sender: "git's user.email is not set",
    pull_request_number: 'only a real pull request has one',
    event_type: '',
    git_tag: '',
    target_namespace: '',
    trigger_comment: '',
    pull_request_labels: '',
    git_auth_secret: '',
  }),
);

/** Nobody typed what a checkout holds, so none of it may be read as YAML's or a shell's syntax. */
const INERT = /^(?:[\p{L}\p{N}_./][\p{L}\p{N}_./:@+=%~-]*)?$/u;

export function valuesFor(event: string, checkout: Checkout, given: ReadonlyMap<string, string>): Map<string, string> {
  const url = given.get('repo_url') ?? checkout.url;
  const path = url
    ?.replace(/^\w+:\/\/[^/]*/, '')
    .replace(/\.git$/, '')
    .toLowerCase()
    .split('/')
    .filter(Boolean);
  const source = given.get('source_branch') ?? checkout.branch;
  const target = given.get('target_branch') ?? (event === 'pull_request' ? checkout.defaultBranch : source);
  const found = {
    revision: checkout.revision,
    repo_url: url,
    source_url: url,
    repo_owner: path?.slice(0, -1).join('/'),
    repo_name: path?.at(-1) ?? (checkout.root && basename(checkout.root).toLowerCase()),
    source_branch: source,
    target_branch: target,
    sender: checkout.email?.replace(/^\d+\+|@.*/g, '').toLowerCase(),
    event_type: event,
    git_tag: /^refs\/tags\/(.*)/.exec(target ?? '')?.[1] ?? '',
    target_namespace: 'default',
    trigger_comment: '',
    pull_request_labels: '',
    git_auth_secret: GIT_AUTH_SECRET,
  };
  const inert = Object.entries(found).flatMap(([name, value]) =>
    value !== undefined && INERT.test(value) ? [[name, value] as const] : [],
  );
  return new Map([...inert, ...given]);
}

/** As in Pipelines-as-Code, text is replaced before it is read as YAML, and a line break becomes `\n`. */
export function fill(source: Source, filling: Filling, report: Report): FilledSource {
  const { text } = source;
  const unfilled: { name: string; start: number; offset: number }[] = [];
  let shift = 0;
  const filled = text.replace(PLACEHOLDER, (whole, inner: string, at: number) => {
    const name = inner.trim();
    const [before, after] = [lineBefore(text, at), text.slice(at + whole.length, at + whole.length + 80)];
    const value = filling.values.get(name)?.replace(/\r\n?|\n/g, '\\n');
    // Any other name is a Repository's own param if it is a whole value, and elsewhere may be another tool's.
    const isCustom =
      /^[a-z_][\w-]*$/i.test(name) && /^\s*(?:- )?value: *["']?$/.test(before) && /^["']? *(?:#|\n)/.test(after);
    const isOurs = STANDARD.has(name) || OF_EVENT.test(name) || isCustom;
    if (value === undefined && (!isOurs || /^\s*#/.test(before))) {
      const meant = isOurs || !name.includes('_') ? undefined : nearest(name, STANDARD.keys());
      const span = { source, start: at, end: at + whole.length };
      if (meant)
        report.warning(
          'near-miss',
          span,
          `${whole} is no placeholder, so it stays as it is`,
          `did you mean {{ ${meant} }}?`,
        );
      return whole;
    }
    filling.names.add(name);
    const replacement = value ?? standInFor(name);
    if (value === undefined) unfilled.push({ name, start: at, offset: at + shift });
    shift += replacement.length - whole.length;
    return replacement;
  });
  const result = new FilledSource(source.name, filled, filling);
  for (const { name, start, offset } of unfilled) {
    const span = { source, start, end: text.indexOf('}}', start) + 2 };
    filling.unfilled.push({ name, span, at: { source: result, start: offset, end: offset }, why: whyUnfilled(name) });
  }
  return result;
}

/** Of the right shape to pass the checks, wherever it stands. */
function standInFor(name: string): string {
  return name.startsWith('files.')
    ? '[]'
    : name
        .toLowerCase()
        .replace(/[^a-z\d]+/g, '-')
        .replace(/^-|-$/g, '');
}

function lineBefore(text: string, at: number): string {
  const near = text.slice(Math.max(0, at - 200), at);
  return near.slice(near.lastIndexOf('\n') + 1);
}

function whyUnfilled(name: string): string {
  if (OF_EVENT.test(name)) return 'only a real event has it';
  const meant = nearest(name, STANDARD.keys());
  const standard = STANDARD.get(name);
  if (standard === undefined)
    return meant
      ? `it may be a slip for {{ ${meant} }}`
      : "it is none of the standard ones, so it may be a Repository's param";
  return name === 'pull_request_number' ? standard : `${standard}, or its value holds quotes or the like`;
}
