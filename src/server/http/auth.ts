// A client sends its token as a bearer. A browser keeps it in a cookie, out of the reach of any script.
import { hash, timingSafeEqual } from 'node:crypto';
import { Hono, type Context } from 'hono';
import { deleteCookie, getCookie, setCookie } from 'hono/cookie';
import type { Authenticate, Backend } from '../backend.ts';
import { Refusal } from '../refusal.ts';
import type { Env } from './context.ts';
import { limitBodies } from './guards.ts';
import { signInPage } from './sign-in.ts';

const LARGEST_FORM = 16 * 1024;

/** For a server with one token. Hashes are compared, so the time taken tells nothing of it, not even its length. */
export function byToken(token: string, backend: Backend): Authenticate {
  const digestOf = (text: string) => hash('sha256', text, 'buffer');
  const expected = digestOf(token);
  return async (given) => (timingSafeEqual(digestOf(given), expected) ? backend : undefined);
}

/** Mount it before every route that needs a caller. */
export function authentication(authenticate: Authenticate): Hono<Env> {
  const signIn = async (c: Context, token: string, wanted: string) => {
    const next = /^\/(?![/\\])[!-~]*$/.test(wanted) ? wanted : '/';
    if (token === '' || !(await authenticate(token))) return c.html(signInPage({ next, refused: true }), 401);
    const secure = c.req.url.startsWith('https:') || c.req.header('x-forwarded-proto') === 'https';
    setCookie(c, cookieName(c), token, { httpOnly: true, sameSite: 'Lax', path: '/', secure });
    return c.redirect(next, 303);
  };

  return new Hono<Env>()
    .post('/sign-in', limitBodies(LARGEST_FORM), async (c) => {
      const form = new URLSearchParams(await c.req.text());
      return signIn(c, withoutScheme(form.get('token') ?? ''), form.get('next') ?? '/');
    })
    .post('/sign-out', (c) => {
      deleteCookie(c, cookieName(c), { path: '/' });
      return c.redirect('/', 303);
    })
    .use(async (c, next) => {
      const linked = c.req.method === 'GET' ? c.req.query('token') : undefined;
      if (linked !== undefined) return signIn(c, linked, addressWithoutToken(c));
      const header = c.req.header('authorization');
      const token = header ? withoutScheme(header) : getCookie(c, cookieName(c));
      const backend = token ? await authenticate(token) : undefined;
      if (backend) {
        c.set('backend', backend);
        return next();
      }
      c.header('www-authenticate', 'Bearer');
      if (c.req.method === 'GET' && c.req.header('accept')?.includes('text/html'))
        return c.html(signInPage({ next: addressWithoutToken(c), refused: false }), 401);
      const why = token ? 'the token is not valid' : 'no token was given';
      throw new Refusal('unauthenticated', `${why}; send the header "Authorization: Bearer TOKEN"`);
    });
}

function withoutScheme(credentials: string): string {
  return credentials.trim().replace(/^bearer\s+/i, '');
}

/** Cookies know no ports, and two servers on one machine have different tokens. */
function cookieName(c: Context): string {
  return `windlass-${/:(\d+)$/.exec(c.req.header('host') ?? '')?.[1] ?? 'token'}`;
}

function addressWithoutToken(c: Context): string {
  const url = new URL(c.req.url);
  url.searchParams.delete('token');
  return url.pathname + url.search;
}
