import { isAbsolute, normalize } from 'node:path';
import { pathToFileURL } from 'node:url';
import manifest from '../../../package.json' with { type: 'json' };
import type { Finding } from '../../library/findings.ts';
import { RULES } from '../../manifests/rules.ts';

const LEVELS = { error: 'error', warning: 'warning', notice: 'note' } as const;

/** SARIF 2.1.0, whose columns count UTF-16 units and end just past the region, as ours do. */
export function asSarif(findings: readonly Finding[]): unknown {
  const used = new Set(findings.map(({ code }) => code));
  const rules = Object.entries(RULES)
    .filter(([id]) => used.has(id))
    .map(([id, text]) => ({ id, shortDescription: { text } }));
  const results = findings.map(({ code, severity, message, hint, file, line, column, endLine, endColumn }) => ({
    ruleId: code,
    level: LEVELS[severity],
    message: { text: hint ? `${message}; ${hint}` : message },
    locations: [
      {
        physicalLocation: {
          artifactLocation: { uri: uriOf(file) },
          region: line === undefined ? undefined : { startLine: line, startColumn: column, endLine, endColumn },
        },
      },
    ],
  }));
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { name: 'windlass', version: manifest.version, rules } },
        columnKind: 'utf16CodeUnits',
        results,
      },
    ],
  };
}

function uriOf(file: string): string {
  return isAbsolute(file) ? pathToFileURL(file).href : normalize(file).split('/').map(encodeURIComponent).join('/');
}
