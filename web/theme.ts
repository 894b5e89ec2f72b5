// The theme is the system's until the user chooses the other one.
const STORED_AS = 'windlass.theme';

export function applyTheme(): void {
  document.documentElement.style.colorScheme = localStorage.getItem(STORED_AS) ?? '';
}

export function toggleTheme(): void {
  const other = matchMedia('(prefers-color-scheme: dark)').matches ? 'light' : 'dark';
  if (localStorage.getItem(STORED_AS) === other) localStorage.removeItem(STORED_AS);
  else localStorage.setItem(STORED_AS, other);
  applyTheme();
}
