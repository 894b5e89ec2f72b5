// What a page tells its reader to do. CONTRIBUTING.md gives the conventions.
import type { Block, Page } from './pages.ts';

export interface Command {
  place: string;
  command: string;
  status: number;
  /** Lines of its output, in order. */
  shown: string[];
}

export interface SavedFile {
  place: string;
  file: string;
  text: string;
}

/** What a block needs besides windlass: nothing, a container engine, or Kubernetes. */
export type Stage = 'local' | 'engine' | 'cluster';

function stageOf({ text }: Block): Stage {
  if (/\bkubectl\b|--(runtime )?kubernetes\b/.test(text)) return 'cluster';
  return /\b(docker|podman) |--runtime docker\b/.test(text) ? 'engine' : 'local';
}

export const isShell = ({ language }: Block) => language === 'sh' || language === 'console';

/** The file that a YAML block is, if its first line is a comment that names one. */
export function fileOf({ language, text }: Block): string | undefined {
  return language === 'yaml' ? /^# (\S+\.yaml)\n/.exec(text)?.[1] : undefined;
}

export function commandsIn({ place, language, text }: Block): Command[] {
  const commands: Command[] = [];
  for (const [line] of text.matchAll(/^(?:.*\\\n)*.+$/gm)) {
    const command = language === 'sh' ? line : /^\$ ([^]*)/.exec(line)?.[1];
    if (command === undefined) commands.at(-1)!.shown.push(line);
    else commands.push({ place, command, status: Number(/ # exits with (\d+)/.exec(command)?.[1] ?? 0), shown: [] });
  }
  return commands;
}

export function stepsOf({ blocks }: Page, stage: Stage): (Command | SavedFile)[] {
  const steps = blocks.flatMap((block, at): (Command | SavedFile)[] => {
    const file = fileOf(block);
    if (file) return file.startsWith('examples/') ? [] : [{ place: block.place, file, text: block.text }];
    if (!isShell(block) || stageOf(block) !== stage) return [];
    const commands = commandsIn(block);
    const next = blocks[at + 1];
    if (next?.adjoins && next.language === 'text')
      commands.at(-1)!.shown.push(...next.text.split('\n').filter(Boolean));
    return commands;
  });
  return steps.some((step) => 'command' in step) ? steps : [];
}

/** Generated names, ids and times differ from run to run, and with them the widths of columns. */
const steady = (line: string) =>
  line
    .replace(/-[bcdfghj-np-tv-xz24-9]{5}\b/g, '-SUFFIX')
    .replace(/\b[\da-f]{8}\b/g, 'ID')
    .replace(/\b(?:\d+(?:\.\d+)?(?:ms|m|s))+\b/g, 'TIME')
    .replace(/(?<=\S) +/g, ' ')
    .trimEnd();

/** The first of the shown lines that the output lacks, or has out of order. `…` stands for any text. */
export function firstMissing(shown: string[], output: string): string | undefined {
  let rest = output.split('\n').map(steady);
  return shown.find((line) => {
    if (line.trim() === '…') return false;
    const literal = steady(line).replace(/[$()*+.?[\\\]^{|}]/g, '\\$&');
    const pattern = new RegExp(`^${literal.replaceAll('…', '.*')}$`);
    const at = rest.findIndex((printed) => pattern.test(printed));
    rest = rest.slice(at + 1);
    return at < 0;
  });
}
