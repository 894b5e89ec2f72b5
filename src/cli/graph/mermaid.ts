import type { Diagram, Shape } from './diagram.ts';

const BRACKETS: Readonly<Record<Shape, readonly [string, string]>> = {
  plain: ['[', ']'],
  group: ['[[', ']]'],
  guarded: ['{{', '}}'],
};

/** Mermaid reads HTML, Markdown and its own directives even between quotes. */
const escaped = (text: string) => text.replace(/["#$%&*<>\\_`|]/g, (character) => `#${character.charCodeAt(0)};`);
const label = (...lines: readonly string[]) => `"${lines.map(escaped).join('<br>') || ' '}"`;

export function asMermaid({ boxes, edges }: Diagram): string {
  const lines = [
    'flowchart TD',
    ...boxes.flatMap(({ id, title, nodes }) => [
      `  subgraph ${id}[${label(title)}]`,
      ...nodes.map((node) => `    ${node.id}${BRACKETS[node.shape].join(label(...node.lines))}`),
      '  end',
    ]),
    ...edges.map(
      ({ from, to, box, kind, label: text }) =>
        `  ${from} ${kind === 'waits' ? '-->' : '-.->'}${text ? `|${label(text)}|` : ''} ${box ?? to}`,
    ),
  ];
  return `${lines.join('\n')}\n`;
}
