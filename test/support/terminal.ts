// The built command on a real pseudo-terminal, which util-linux's `script` provides.
import { spawn, spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { stripVTControlCharacters } from 'node:util';
import { onTestFinished } from 'vitest';
import { bin, until } from './windlass.ts';

export function needsTerminal(context) {
  context.skip(spawnSync('script', ['--version']).status !== 0, "it needs util-linux's script for a terminal");
}

/** Starts `windlass` with these words, on 24 rows of 80 columns. */
export function onTerminal({ folder, home, env }, words: string) {
  const ttyFile = `${home}.tty`;
  const command = `stty rows 24 cols 80; tty > "$TTY_FILE"; exec "$NODE" "$BIN" ${words}`;
  const child = spawn('script', ['-qec', command, '/dev/null'], {
    cwd: folder,
    env: { ...env, TERM: 'xterm', SHELL: '/bin/sh', NODE: process.execPath, BIN: bin, TTY_FILE: ttyFile },
  });
  let output = '';
  let seenUpTo = 0;
  child.stdout.setEncoding('utf8').on('data', (text) => (output += text));
  const screen = () => stripVTControlCharacters(output).replaceAll('\r', '');
  const closed = new Promise((resolve) => child.on('close', resolve));
  onTestFinished(() => (child.kill(), closed).then(() => undefined));
  return {
    screen,
    raw: () => output,
    ended: closed.then((code) => ({ code, screen: screen() })),
    type: (text: string) => void child.stdin.write(text),
    /** Waits for text after whatever was last waited for. */
    async shows(text: string) {
      const place = () => screen().indexOf(text, seenUpTo);
      await until(() => place() >= 0 || child.stdout.closed).catch(() => undefined);
      if (place() < 0) throw new Error(`never showed "${text}":\n${screen()}`);
      seenUpTo = place() + text.length;
    },
    resize(rows: number, columns: number) {
      spawnSync('stty', ['-F', readFileSync(ttyFile, 'utf8').trim(), 'rows', `${rows}`, 'cols', `${columns}`]);
    },
  };
}
