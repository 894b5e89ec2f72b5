import { readFileSync, writeFileSync } from 'node:fs';
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import { readInputs, Report, spanNamed, STANDARD_INPUT } from '../../manifests/index.ts';
import { errorMessage } from '../../system/index.ts';
import { upgradeSource } from '../../tekton/upgrade/index.ts';
import { counted } from '../../text/index.ts';
import { EXIT } from '../exit-status.ts';
import { printDiagnostics } from '../terminal/diagnostics.ts';
import { tell } from '../terminal/write.ts';

export async function upgrade(paths: string[], options: { readonly write?: boolean }): Promise<number> {
  const report = new Report();
  let changed = 0;
  for (const { source } of await readInputs(paths, report)) {
    const { name, text: old } = source;
    const text = upgradeSource(source, report);
    if (options.write && name === STANDARD_INPUT) process.stdout.write(text);
    if (text === old) continue;
    if (!options.write) {
      process.stdout.write(
        createTwoFilesPatch(name, name, old, text, undefined, undefined, {
          context: 3,
          headerOptions: FILE_HEADERS_ONLY,
        }),
      );
    }
    if (!options.write || name === STANDARD_INPUT || save(name, text, report)) changed++;
  }
  printDiagnostics(report.diagnostics, process.stderr);
  const errors = report.diagnostics.filter(({ severity }) => severity === 'error').length;
  const done = options.write
    ? `upgraded ${counted(changed, 'file')}`
    : `${counted(changed, 'file')} to upgrade${changed > 0 ? ' with --write' : ''}`;
  tell(`${done}${errors > 0 ? `, ${counted(errors, 'error')}` : ''}`);
  return errors > 0 ? EXIT.invalid : EXIT.succeeded;
}

/** In the encoding, and with the line ends, that the file had. */
function save(path: string, text: string, report: Report): boolean {
  try {
    const old = readFileSync(path);
    const mark = /^(?:efbbbf|fffe|feff)/.exec(old.toString('hex', 0, 3))?.[0];
    const lines = (mark ? '\uFEFF' : '') + (old.includes('\r') ? text.replaceAll('\n', '\r\n') : text);
    const bytes = Buffer.from(lines, mark?.length === 4 ? 'utf16le' : 'utf8');
    writeFileSync(path, mark === 'feff' ? bytes.swap16() : bytes);
    return true;
  } catch (error) {
    report.error('unwritable', spanNamed(path), `can't be written: ${errorMessage(error)}`);
    return false;
  }
}
