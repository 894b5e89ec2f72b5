// Every small language that windlass reads. `read` goes as far with a text as a run would, and may throw only `fault`.
import { expect } from 'vitest';
import { ScheduleError } from '../../src/argo/cron/pattern.ts';
import { parseSchedule } from '../../src/argo/cron/schedule.ts';
import { compact, membersOf } from '../../src/argo/model/raw-json.ts';
import * as tags from '../../src/argo/references/tags.ts';
import { parseConditions } from '../../src/argo/resource/conditions.ts';
import { ResourceFault } from '../../src/argo/resource/fault.ts';
import { parseFlags } from '../../src/argo/resource/flags.ts';
import { compileJq } from '../../src/argo/resource/jq.ts';
import { compileJsonPath } from '../../src/argo/resource/json-path.ts';
import { parseRemote } from '../../src/artifacts/git/command.ts';
import { formatDuration, parseDuration } from '../../src/dialect/time.ts';
import { planLimits } from '../../src/dialect/kubernetes/compute-resources.ts';
import { parseDepends } from '../../src/expr/depends.ts';
import { ExpressionError } from '../../src/expr/errors.ts';
import { compile, flatVariables } from '../../src/expr/index.ts';
import { evaluateWhen } from '../../src/expr/when/index.ts';
import { parseChallenge } from '../../src/images/registry/challenge.ts';
import {
  DiagnosticError,
  formatDiagnostic,
  parseDocuments,
  Report,
  Source,
  spanNamed,
  suppressionsIn,
  Text,
  toJson,
} from '../../src/manifests/index.ts';
import { selectorOf } from '../../src/mocks/index.ts';
import { evaluate as evaluateCel } from '../../src/pod/cel/evaluate.ts';
import { expandVariables } from '../../src/pod/spec/expansion.ts';
import { parseImageReference, qualifiedReference } from '../../src/pod/image/image-reference.ts';
import { parseConstraint } from '../../src/resolvers/hub/constraint.ts';
import { fieldPicker } from '../../src/server/api/fields.ts';
import { Refusal } from '../../src/server/refusal.ts';
import { matches, parseSelector } from '../../src/server/selectors.ts';
import { matchesWildcard } from '../../src/text/index.ts';
import { matchOf } from '../../src/tekton/variables/match.ts';
import * as references from '../../src/tekton/variables/parse.ts';

export interface Language {
  /** All are valid. */
  readonly samples: readonly string[];
  readonly read: (text: string) => unknown;
  readonly fault?: new (...args: never[]) => Error;
}

const OBJECT = { metadata: { name: 'a', labels: { 'a.b/c': 'd' } }, items: [{ n: 1 }, { n: 2, on: true }, null, 'x'] };
const textOf = (value: string) => new Text(value, spanNamed('text'));

export function expectWithin(text: string, { start, end }): void {
  if (!(0 <= start && start <= end && end <= text.length)) expect.fail(`${start}..${end} is not within the text`);
}

/** A language that an expression reaches through a function, where it is the variable `text`. */
function through(source: string, samples: string[]): Language {
  const read = (text: string) => compile(source).text(flatVariables({ text, json: JSON.stringify(OBJECT) }));
  return { samples, read, fault: ExpressionError };
}

/** Nothing is lost or doubled when a text is cut into literals and references. */
function expectToTile(text: string, parts: readonly (string | { start: number; end: number })[]): void {
  const pieces = parts.map((part) => (typeof part === 'string' ? part : text.slice(part.start, part.end)));
  expect(pieces.join('')).toBe(text);
}

function readYaml(written: string): void {
  const text = `${written}\n`;
  const [source, report] = [new Source('f.yaml', text), new Report()];
  const nodes = new Set(parseDocuments(source, report));
  for (const node of nodes) toJson(node);
  for (const node of nodes) {
    expectWithin(text, node);
    if (node.kind === 'sequence') for (const item of node.items) nodes.add(item);
    if (node.kind === 'mapping') for (const { key, value } of node.entries.values()) nodes.add(key).add(value);
  }
  for (const diagnostic of report.diagnostics.slice(0, 100)) {
    expectWithin(text, diagnostic.span);
    formatDiagnostic(diagnostic);
  }
  suppressionsIn(source);
}

export const LANGUAGES: Readonly<Record<string, Language>> = {
  YAML: {
    samples: [
      "a: &x {b: [1, \"c\\n\\u00e9\", 'd'''], ? e : ~}\nf:\n  <<: *x\n  g: !!str 0644 # windlass-ignore x\n",
      '%YAML 1.1\n---\n- |+2\n    a\n\n- >-\n  b\n  c\n- - d\n    e\n- !!binary aGk=\n...\n---\nk: 0x1_f\n',
    ],
    read: readYaml,
  },
  JSON: {
    samples: ['{"a": [1.5e3, true, null, "\\"}\\ud83d\\udea2"], "b": {}}\n{"c": -0}', '[{"a": " b "}, [], 1]'],
    read(text) {
      readYaml(text);
      const json = compact(text);
      if (json?.startsWith('[')) expect(membersOf(json).map((member) => JSON.parse(member))).toEqual(JSON.parse(text));
    },
  },
  expr: {
    samples: [
      'let x = [1, 2.5, 0x1f]; filter(x, # > 1)[0:1] | map(({a: #, "b": nil})) | toJSON()',
      "a.b == '1' && !(item in ['x']) ? a?.c ?? `d` : (if 7 % 3 < 4 ** 2 { 1..3 } else { b'\\x00' }) // e",
      'sprig.trunc(2, item) + string(asInt(a["b"]) / 2) matches "^x" /* f */',
    ],
    read(text) {
      for (const problem of compile(text).check()) expectWithin(text, problem);
      compile(text).text(flatVariables({ 'a.b': '1', item: 'x' }));
    },
    fault: ExpressionError,
  },
  when: {
    samples: ["heads == heads && (1 + 2.5 > 3 || !true) && 'a b' =~ '^a'", '"a" in ("a", 2) ? 1 << 2 >= -4 : false'],
    read: evaluateWhen,
    fault: ExpressionError,
  },
  depends: { samples: ['a && (b-1.Failed || !c.AnySucceeded)'], read: parseDepends, fault: ExpressionError },
  '{{ }} tags': {
    samples: ['a {{ inputs.parameters.b }} {{=item["c"]}} {{workflow.parameters.{{item}}}} {{ other }} {{node.name}}'],
    read: (text) => expectToTile(text, tags.partsOf(textOf(text))),
  },
  '$( ) references': {
    samples: ['$(params.a[*]) $(params["b.c"]) $(date) $(tasks.t.results.r[0]) $(workspaces.$(params.w).path)'],
    read(text) {
      const parts = references.partsOf(textOf(text));
      expectToTile(text, parts);
      for (const part of parts) if (typeof part !== 'string') matchOf(part);
    },
  },
  '$(VAR) expansion': {
    samples: ['$(A) $$(A) $(B)'],
    read: (text) => expandVariables(text, new Map([['A', '$(A)']])),
  },
  CEL: {
    samples: ["'a' in ['a', \"b\"] && (1 + 2 > 2 || r'c'.matches('^c$')) ? {'k': 1u}.k == 1u : size('''d''') == 1"],
    // It catches everything, so a bug shows only in the words.
    read: (text) => expect(String(evaluateCel(text))).not.toMatch(/Cannot read prop|is not a function|is not iterable/),
  },
  JSONPath: through('jsonpath(json, text)', ['$.items[?(@.n > 1 && @.on == true)].n', "$..['name'][0:2][*]"]),
  "kubectl's JSONPath": {
    samples: ['{.metadata.labels.a\\.b/c} {.items[0:2].n}', '{range .items[?(@.n == 1)]}{.n}{"\\n"}{end}{..name}'],
    read: (text) => compileJsonPath(text)(OBJECT),
    fault: ResourceFault,
  },
  jq: {
    samples: ['.items | map(select(.n? >= 1) | {a: .n, "b": [.on // "no"]}) | length', '.metadata["name"], .items[]?'],
    read: (text) => compileJq(text)(OBJECT),
    fault: ResourceFault,
  },
  'resource conditions': {
    samples: ['items.0.n > 0, metadata.name in (a, b), !status, a != b'],
    read: (text) => parseConditions(text).map((condition) => condition.holds(OBJECT)),
    fault: ResourceFault,
  },
  "kubectl's flags": {
    samples: ['pod/a job/b -n c --selector=d=e --all'],
    read: (text) => parseFlags(text.split(' ')),
    fault: ResourceFault,
  },
  'durations in fields': {
    samples: ['1h30m', '1.5s', '-20ms', '0'],
    read(text) {
      const ms = parseDuration(text);
      if (ms !== undefined) expect(Number.isFinite(ms)).toBe(true);
      if (ms! >= 1 && Number.isSafeInteger(ms)) expect(parseDuration(formatDuration(ms!))).toBeCloseTo(ms!, 0);
    },
  },
  'durations in expressions': {
    fault: ExpressionError,
    samples: ['1h30m', '-1.5µs', '2562047h47m16.854775807s'],
    read(text) {
      const same = compile('duration(string(duration(text))) == duration(text)').text(flatVariables({ text }));
      expect(same).toBe('true');
    },
  },
  'time layouts': through('let t = date("2030-01-02").Format(text); [t, date(t, text)]', [
    'Mon Jan _2 15:04:05.000 MST 2006',
    '2006-01-02T03:04:05.999999999PM Z07:00 002',
  ]),
  times: through('date(text)', ['2030-01-02T15:04:05.123+01:00', '02 Jan 30 15:04 UTC', '2030-01-02 15:04:05']),
  'time zones': through('now().In(timezone(text))', ['Europe/Zurich', 'Etc/GMT+1', 'UTC']),
  'regular expressions': through('[sprig.regexReplaceAll(text, "ab é1", "${1}$n"), "ab" matches text]', [
    '(?i)^(?P<n>a+?|[[:alpha:]\\d-]){1,2}\\b\\pL.*$',
  ]),
  'regular replacements': through('sprig.regexReplaceAll("(?P<n>a)(b)?", "ab a", text)', ['${1}x$n $$ $2']),
  'JSON in expressions': through('toJSON(fromJSON(text))', ['{"a": [1.5e3, true, null, "\\"\\ud83d\\udea2"]}']),
  'semantic versions': through('sprig.semver(text)', ['v1.2.3-rc.1+build.5']),
  'version constraints': through('sprig.semverCompare(text, "1.2.3")', ['>=1.2.x, <2 || ~1.0-0 || 1 - 2.3 || ^0.*']),
  URLs: through('sprig.urlJoin(sprig.urlParse(text))', ['https://u:p@[::1]:80/a%20b?c=d#e', 'mailto:a']),
  "the hub's constraints": {
    samples: ['>= 0.5, < 2.0.1-rc', '~> 1.2'],
    read: (text) => parseConstraint(text)?.(['0.9', '1.2.3', text]),
  },
  cron: {
    samples: ['*/5 1-3,7 ? JAN-mar mon', 'CRON_TZ=Europe/Zurich 30 2 29 2 *', '@every 1h30m', '@daily'],
    read(text) {
      const next = parseSchedule(text, 'UTC').next(1e12);
      if (next !== undefined) expect(new Date(next).getTime()).toBeGreaterThan(1e12);
    },
    fault: ScheduleError,
  },
  quantities: {
    samples: ['1.5Gi', '250m', '12e3'],
    read(text) {
      const limits = planLimits({ resources: { limits: new Map([['memory', textOf(text)]]) } }, { string: () => text });
      expect(String(limits?.memoryBytes ?? 0)).toMatch(/^\d+$/);
    },
    fault: DiagnosticError,
  },
  selectors: {
    samples: ['a.b/c=d,e!=f, g in (h, i),!j,k>1,l notin (m)'],
    read: (text) => matches(parseSelector(text), OBJECT.metadata.labels),
    fault: Refusal,
  },
  'picked fields': { samples: ['items.n,metadata.name', '-items.on'], read: (text) => fieldPicker(text)(OBJECT) },
  'image references': {
    samples: ['localhost:5000/a/b__c-d:v1.2', `[::1]:1/a@sha256:${'0'.repeat(64)}`, 'alpine'],
    read(text) {
      const parsed = parseImageReference(text);
      if ('problem' in parsed || parsed.name.length > 200) return;
      expect(parseImageReference(qualifiedReference(parsed))).toEqual({ ...parsed, name: expect.any(String) });
    },
  },
  'git addresses': {
    samples: ['https://u@127.0.0.1:1/a.git', 'git@localhost:a/b', 'ssh://[::1]/a'],
    read: (text) => expect(parseRemote(text)?.prefix ?? '').not.toMatch(/^-/),
  },
  "registries' challenges": { samples: ['Basic realm=a, Bearer realm="b\\"c",scope="d e"'], read: parseChallenge },
  wildcards: { samples: ['a*b*', '*'], read: (text) => expect(matchesWildcard(text, text)).toBe(true) },
  "mocks' patterns": { samples: ['process[2]/test-*'], read: (text) => selectorOf(textOf(text), new Report()) },
};
