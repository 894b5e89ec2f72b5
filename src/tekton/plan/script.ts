import type { ContainerPlan, PlacedFile } from '../../pod/index.ts';
import { SCRIPTS_FOLDER } from '../layout.ts';
import type { Parts } from '../variables/resolver.ts';
import { stored } from './volumes.ts';

const PREAMBLE = '#!/bin/sh\nset -e\n';

/** Puts a script in a file, and gives the command that runs it. */
export function planScript(container: string, script: Parts): { file: PlacedFile; command: ContainerPlan['command'] } {
  const path = `${SCRIPTS_FOLDER}/script-${container}`;
  const file = { ...stored(path), content: executable(script), mode: 0o755, container };
  return { file, command: [[{ kind: 'path', path }]] };
}

function executable(script: Parts): Parts {
  const texts = script.map((part) => (typeof part === 'string' ? part : part.kind === 'verbatim' ? part.text : '/'));
  const first = texts.findIndex((text) => /\S/.test(text));
  // The kernel sees a shebang only in a file's first two bytes.
  const opening = texts[first]?.trimStart() ?? '';
  return opening.startsWith('#!') ? [opening, ...script.slice(first + 1)] : [PREAMBLE, ...script];
}
