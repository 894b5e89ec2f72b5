import type { Command } from 'commander';
import { candidatesAfter } from '../completion/candidates.ts';
import { FILES, SCRIPTS } from '../completion/scripts.ts';
import { EXIT } from '../exit-status.ts';
import { print } from '../terminal/write.ts';

export async function completion(shell: keyof typeof SCRIPTS): Promise<number> {
  process.stdout.write(SCRIPTS[shell]);
  return EXIT.succeeded;
}

/** Prints what the last word could become, one a line, with a tab before what each is. */
export async function complete(words: readonly string[], _: unknown, command: Command): Promise<number> {
  const current = words.at(-1) ?? '';
  const candidates = await candidatesAfter(command.parent ?? command, words.slice(0, -1), current);
  const fitting = new Map(
    candidates === FILES
      ? [[FILES, undefined]]
      : candidates.filter(([word]) => word.startsWith(current)).map(([word, about]) => [word, about]),
  );
  for (const [word, about] of fitting) print(about ? `${word}\t${about}` : word);
  return EXIT.succeeded;
}
