// The page of `windlass serve`. `data` talks to src/server/page, `model` holds a run and reasons about it with no
// drawing, and the other folders are one view each, over the shared parts in `ui`.
import { createRoot } from 'react-dom/client';
import { App } from './app.tsx';
import { applyTheme } from './theme.ts';

applyTheme();
const root = document.getElementById('root');
if (root) createRoot(root).render(<App />);
