import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { serve } from '../support/servers.ts';
import { secret, setUp } from './fixture.ts';

const at = (port: number, more = {}) => ({ kind: 'http', url: `http://127.0.0.1:${port}/file`, ...more }) as const;

test.each(['header', 'form'])(
  "OAuth 2 works with a server that wants the client's password in the %s",
  async (place) => {
    const forms = [];
    const port = await serve(async (request, response) => {
      const { authorization } = request.headers;
      if (request.url === '/file') return response.end(authorization);
      const form = Object.fromEntries(new URLSearchParams(await text(request)));
      forms.push(form);
      const known =
        place === 'header' ? authorization === `Basic ${btoa('ci:a%3Ab+c')}` : form.client_secret === 'a:b c';
      return response.writeHead(known ? 200 : 401).end(known ? '{"access_token":"t"}' : '{"error":"invalid_client"}');
    });
    const { sh, load } = setUp({ secrets: { id: 'ci', password: 'a:b c', url: `http://127.0.0.1:${port}/token\n` } });
    const oauth2 = {
      clientId: secret('id'),
      clientSecret: secret('password'),
      tokenUrl: secret('url'),
      scopes: ['read', 'write'],
      parameters: [{ name: 'audience', value: 'a&b' }],
    };
    await load(at(port, { oauth2 }));
    expect(sh('cat loaded')).toBe('Bearer t');
    expect(forms.at(-1)).toMatchObject({ grant_type: 'client_credentials', scope: 'read write', audience: 'a&b' });
    await expect(load(at(port, { oauth2: { ...oauth2, clientSecret: secret('wrong') } }), 'refused')).rejects.toThrow(
      /: the OAuth 2 token server answered 401 invalid_client$/,
    );
  },
);

test('a busy server is tried again, with the whole file', async () => {
  const bodies = [];
  const port = await serve(async (request, response) => {
    response.writeHead(bodies.push(await text(request)) === 1 ? 429 : 201).end();
  });
  const { sh, save } = setUp();
  sh('echo one > f');
  await save('f', at(port));
  expect(bodies).toEqual(['one\n', 'one\n']);
});

test('an upload that a redirect turned into a download has failed', async () => {
  const port = await serve(({ url }, response) =>
    response.writeHead(url === '/file' ? 301 : 200, { location: '/new' }).end(),
  );
  const { sh, save } = setUp();
  sh('echo one > f');
  await expect(save('f', at(port))).rejects.toThrow('redirected the upload without taking it');
});

test('a client certificate must be a pair', async () => {
  const clientCertificate = { certificate: secret('wrong'), key: secret('wrong') };
  const port = await serve((_, response) => response.end());
  await expect(setUp().load(at(port, { clientCertificate }))).rejects.toThrow('must be a matching pair in PEM');
});
