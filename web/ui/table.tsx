import type { KeyboardEvent, ReactNode } from 'react';

interface Props {
  readonly label: string;
  /** Each column's title and class. */
  readonly columns: readonly (readonly [string, string?])[];
  readonly children: ReactNode;
}

/** Each row has one `row-link`, which covers it. The arrow keys move between them. */
export function Table({ label, columns, children }: Props) {
  return (
    <table aria-label={label} onKeyDown={moveFocus}>
      <thead>
        <tr>
          {columns.map(([title, look]) => (
            <th key={title} className={look}>
              {title}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>{children}</tbody>
    </table>
  );
}

function moveFocus(event: KeyboardEvent): void {
  if (!['ArrowUp', 'ArrowDown'].includes(event.key)) return;
  const row = document.activeElement?.closest('tr');
  const next = event.key === 'ArrowUp' ? row?.previousElementSibling : row?.nextElementSibling;
  next?.querySelector<HTMLElement>('.row-link')?.focus();
  event.preventDefault();
}
