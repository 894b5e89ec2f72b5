import type { KeyboardEvent } from 'react';
import { Icon, IconButton } from './icon.tsx';

interface Props {
  readonly label: string;
  readonly value: string;
  readonly onChange: (text: string) => void;
  /** The key that puts the cursor in it. */
  readonly shortcut?: string;
  readonly matches?: { readonly position: number; readonly count: number; readonly onStep: (by: 1 | -1) => void };
}

/** The match after or before the one at `position`, which is -1 while there is none. Both ends wrap around. */
export function stepFrom<Match>(matches: readonly Match[], position: number, by: 1 | -1): Match | undefined {
  return matches.at((Math.max(position, by < 0 ? 0 : -1) + by) % matches.length);
}

export function SearchBox({ label, value, onChange, shortcut, matches }: Props) {
  const onKeyDown = (event: KeyboardEvent<HTMLInputElement>) => {
    if (event.key === 'Enter') matches?.onStep(event.shiftKey ? -1 : 1);
    if (event.key === 'Escape' && value === '') event.currentTarget.blur();
  };
  return (
    <div className="search">
      <Icon name="search" />
      <input
        type="search"
        aria-label={label}
        aria-keyshortcuts={shortcut}
        placeholder={label}
        spellCheck={false}
        value={value}
        onChange={(event) => onChange(event.target.value)}
        onKeyDown={onKeyDown}
      />
      {shortcut && !value && <kbd>{shortcut}</kbd>}
      {matches && value && (
        <>
          <output>
            {matches.count === 0 ? 'None' : `${matches.position < 0 ? '–' : matches.position + 1}/${matches.count}`}
          </output>
          <IconButton icon="up" label="Previous match" onClick={() => matches.onStep(-1)} />
          <IconButton icon="down" label="Next match" onClick={() => matches.onStep(1)} />
        </>
      )}
    </div>
  );
}
