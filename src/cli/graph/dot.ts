import type { Diagram, Shape } from './diagram.ts';

const SHAPES: Readonly<Record<Shape, string>> = {
  plain: '',
  group: ', peripheries=2',
  guarded: ', style="rounded,dashed"',
};

const label = (...lines: readonly string[]) =>
  `label="${lines.map((line) => line.replace(/["\\]/g, '\\$&').replaceAll('&', '&amp;')).join('\\n')}"`;

export function asDot({ boxes, edges }: Diagram): string {
  const lines = [
    'digraph {',
    '  compound=true;',
    '  node [shape=box, style=rounded];',
    ...boxes.flatMap(({ id, title, nodes }) => [
      `  subgraph cluster_${id} {`,
      `    ${label(title)};`,
      ...nodes.map((node) => `    ${node.id} [${label(...node.lines)}${SHAPES[node.shape]}];`),
      '  }',
    ]),
    ...edges.map(({ from, to, box, kind, label: text }) => {
      const attributes = [
        text && label(text),
        kind !== 'waits' && 'style=dashed',
        box && `lhead=cluster_${box}`,
      ].filter(Boolean);
      return `  ${from} -> ${to}${attributes.length > 0 ? ` [${attributes.join(', ')}]` : ''};`;
    }),
    '}',
  ];
  return `${lines.join('\n')}\n`;
}
