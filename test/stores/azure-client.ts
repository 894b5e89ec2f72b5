import { createHmac } from 'node:crypto';
import { AZURE_LOGIN } from './servers.ts';

/** A shared access signature for the whole account. */
export function accountSignature(permissions = 'rwdlc'): string {
  const fields = { sp: permissions, ss: 'b', srt: 'sco', se: '2100-01-01T00:00:00Z', sv: '2019-12-12' };
  const text = [AZURE_LOGIN.account, fields.sp, fields.ss, fields.srt, '', fields.se, '', '', fields.sv, ''].join('\n');
  const sig = createHmac('sha256', Buffer.from(AZURE_LOGIN.key, 'base64')).update(text).digest('base64');
  return new URLSearchParams({ ...fields, sig }).toString();
}

/** Talks to Azurite without the code under test. */
export function azuriteClient({ endpoint }) {
  const url = `http://${endpoint}/${AZURE_LOGIN.account}`;
  const send = async (path: string, request = {}) => {
    const response = await fetch(`${url}/${path}${path.includes('?') ? '&' : '?'}${accountSignature()}`, request);
    if (!response.ok) throw new Error(await response.text());
    return response;
  };
  return { url, send, createContainer: (name: string) => send(`${name}?restype=container`, { method: 'PUT' }) };
}
