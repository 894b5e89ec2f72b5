// The manual, read as data: each page's fenced blocks, and the prose between them.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { repository } from '../support/windlass.ts';

export interface Block {
  /** `page:line` of the opening fence. */
  place: string;
  language: string;
  text: string;
  /** No prose stands between it and the block before. */
  adjoins: boolean;
}

const FENCED = /^( *)(`{3,}|~{3,})(.*)\n([^]*?)^\1\2$/gm;

export function parsePage(path: string, text: string) {
  let previousEnd = 0;
  const blocks = [...text.matchAll(FENCED)].map(({ 0: whole, 1: indent, 3: language, 4: body, index }): Block => {
    const adjoins = previousEnd > 0 && text.slice(previousEnd, index).trim() === '';
    previousEnd = index + whole.length;
    const place = `${path}:${text.slice(0, index).split('\n').length}`;
    return { place, language, adjoins, text: body.replace(new RegExp(`^${indent}`, 'gm'), '') };
  });
  const prose = text.replace(FENCED, '');
  const inlineCode = [...prose.matchAll(/(`+)([^]+?)\1(?!`)/g)].map(([, , code]) => code.replace(/\s+/g, ' ').trim());
  return { path, text, blocks, prose, inlineCode };
}

export const read = (path: string) => readFileSync(join(repository, path), 'utf8');

export function filesIn(folder: string, ending: RegExp): string[] {
  const names = readdirSync(join(repository, folder), { recursive: true, encoding: 'utf8' });
  return names.filter((name) => ending.test(name)).map((name) => join(folder, name));
}

export const pages = ['README.md', 'CONTRIBUTING.md', ...filesIn('docs', /\.md$/), ...filesIn('examples', /\.md$/)].map(
  (path) => parsePage(path, read(path)),
);

export type Page = (typeof pages)[number];
