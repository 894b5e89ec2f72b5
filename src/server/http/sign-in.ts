// The page's own files are behind the token too, so this one stands alone.
const STYLE = `
:root { color-scheme: light dark; --text: light-dark(#17181c, #ececee); --surface: light-dark(#fff, #111214) }
* { box-sizing: border-box; margin: 0 }
body { background: var(--surface); color: var(--text);
  font: 13px/1.5 -apple-system, BlinkMacSystemFont, 'Segoe UI', Inter, Roboto, system-ui, sans-serif }
form { display: grid; gap: 8px; width: min(340px, 100vw - 32px); margin: 20vh auto 0 }
h1 { margin: 10px 0 12px; font-size: 20px; font-weight: 600; letter-spacing: -0.015em }
label, button { font-weight: 500 }
input, button { height: 36px; padding: 0 10px; border-radius: 6px; font-family: inherit; font-size: inherit }
input { border: 1px solid light-dark(#d9dade, #303238); background: light-dark(#fff, #191a1d); color: inherit }
button { margin: 4px 0 14px; border: 0; background: var(--text); color: var(--surface); cursor: pointer }
:focus-visible { outline: 2px solid light-dark(#2457d6, #7aa2ff); outline-offset: -1px }
p { color: light-dark(#6b707b, #8a8e98) }
p[role] { color: light-dark(#d02f35, #f7706f) }
code { color: var(--text); font: 12px ui-monospace, Menlo, Consolas, 'DejaVu Sans Mono', monospace }`;

/** Rope wound on a drum. */
export const LOGO =
  '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32" width="36" height="36">' +
  '<rect width="32" height="32" rx="8" fill="#2457d6"/>' +
  '<g fill="none" stroke="#fff" stroke-width="2.4" stroke-linecap="round">' +
  '<path d="M5.5 14h2M24.5 14h2M11 9.5l1.5 9M15.5 9.5l1.5 9M20 9.5l1.2 7.2V25"/></g></svg>';

/** `next` is the address to go on to. */
export function signInPage({ next, refused }: { readonly next: string; readonly refused: boolean }): string {
  const escaped = next.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Sign in · windlass</title>
<link rel="icon" href="data:image/svg+xml,${encodeURIComponent(LOGO)}">
<style>${STYLE}</style>
<form method="post" action="/sign-in">
${LOGO}
<h1>Sign in to windlass</h1>
<label for="token">Token</label>
<input id="token" name="token" type="password" autocomplete="current-password" required autofocus>
${refused ? '<p role="alert">That token was not accepted. It may have expired, or be from an earlier start.</p>' : ''}
<input name="next" type="hidden" value="${escaped}">
<button>Sign in</button>
<p><code>windlass serve</code> prints a link with its token, unless you chose one in <code>WINDLASS_TOKEN</code>.</p>
<p>For a cluster, give a Kubernetes token, as from <code>kubectl create token ACCOUNT</code>. It decides what you may see and do.</p>
</form>
</html>
`;
}
