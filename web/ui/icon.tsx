const PATHS = {
  check: 'M3.5 8.5l3 3 6-7',
  clock: 'M8 2.25a5.75 5.75 0 1 0 0 11.5 5.75 5.75 0 0 0 0-11.5zM8 5v3.25l2 1.25',
  close: 'M4 4l8 8M12 4l-8 8',
  copy: 'M5.75 5.75h7.5v7.5h-7.5zM3.5 10.25h-.75v-7.5h7.5v.75',
  down: 'M4.5 6.25L8 9.75l3.5-3.5',
  download: 'M8 2.5V10M4.75 7L8 10.25 11.25 7M3 13.25h10',
  exit: 'M6.5 2.75h-3.75v10.5H6.5M6.75 8h6.75M11 5.5L13.5 8 11 10.5',
  file: 'M3.75 2.25h5.5l3 3v8.5h-8.5zM9 2.5v3h3',
  fit: 'M2.75 6V2.75H6M10 2.75h3.25V6M13.25 10v3.25H10M6 13.25H2.75V10',
  fold: 'M5.25 3.25L8 6l2.75-2.75M5.25 12.75L8 10l2.75 2.75',
  graph:
    'M1.75 6.25h3.5v3.5h-3.5zM10.75 2.25h3.5v3.5h-3.5zM10.75 10.25h3.5v3.5h-3.5zM5.25 8C8.5 8 7.5 4 10.75 4M5.25 8c3.25 0 2.25 4 5.5 4',
  left: 'M9.75 4.5L6.25 8l3.5 3.5',
  link: 'M6.5 9.5l3-3M7 4.5l1-1a3.18 3.18 0 0 1 4.5 4.5l-1 1M9 11.5l-1 1A3.18 3.18 0 0 1 3.5 8l1-1',
  minus: 'M3.5 8h9',
  moon: 'M13.25 9.5A5.5 5.5 0 0 1 6.5 2.75a5.5 5.5 0 1 0 6.75 6.75z',
  pause: 'M5.75 3.75v8.5M10.25 3.75v8.5',
  play: 'M5 3.25v9.5L12.5 8z',
  plus: 'M3.5 8h9M8 3.5v9',
  retry: 'M13 8a5 5 0 1 1-1.6-3.66L13 5.75M13 2.5v3.25H9.75',
  right: 'M6.25 4.5L9.75 8l-3.5 3.5',
  search: 'M7.25 2.75a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9zM10.5 10.5l3 3',
  stop: 'M4 4h8v8H4z',
  timeline: 'M2.5 4h5M5.5 8h5.5M9 12h4.5',
  trash: 'M3 4.25h10M6.25 4V2.5h3.5V4M4.25 4.5l.5 9h6.5l.5-9',
  unfold: 'M5.25 6L8 3.25 10.75 6M5.25 10L8 12.75 10.75 10',
  up: 'M4.5 9.75L8 6.25l3.5 3.5',
  warning: 'M8 2.25l6.25 11H1.75zM8 6.5v3M8 11.4v.1',
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { readonly name: IconName }) {
  return (
    <svg className="icon" viewBox="0 0 16 16" aria-hidden>
      <path d={PATHS[name]} />
    </svg>
  );
}

interface ButtonProps {
  readonly icon: IconName;
  readonly label: string;
  readonly pressed?: boolean;
  readonly onClick: () => void;
}

export function IconButton({ icon, label, pressed, onClick }: ButtonProps) {
  return (
    <button
      type="button"
      className="icon-button"
      aria-label={label}
      title={label}
      aria-pressed={pressed}
      onClick={onClick}
    >
      <Icon name={icon} />
    </button>
  );
}
