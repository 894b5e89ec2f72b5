import { parseXml, XmlElement } from '@rgrove/parse-xml';
import type { Answer } from '../transfer/exchange.ts';
import { statusFacts, TransferError } from '../transfer/failures.ts';

export function children(parent: XmlElement | undefined, name: string): XmlElement[] {
  return (parent?.children ?? []).filter((node) => node instanceof XmlElement).filter((node) => node.name === name);
}

export function child(parent: XmlElement | undefined, name: string): XmlElement | undefined {
  return children(parent, name)[0];
}

export function escaped(text: string): string {
  return text.replace(/[<>&]/g, (mark) => `&#${mark.charCodeAt(0)};`);
}

/** An answer that must be a document of this name. S3 may send its status first, and then find that it has failed. */
export async function documentOf(answer: Answer, name: string, server: string): Promise<XmlElement> {
  const root = rootOf(await answer.text());
  if (root?.name === name) return root;
  if (root?.name === 'Error') throw describeFailure(answer, root, server, '');
  throw new TransferError(`${server} did not answer as an object store does; check the endpoint`);
}

/** The error of an answer whose status is not a success. `loginHint` is the way out if the login was refused. */
export async function failureOf(answer: Answer, server: string, loginHint: string): Promise<TransferError> {
  return describeFailure(answer, rootOf(await answer.text()), server, loginHint);
}

const PASSING_REASONS = /^(InternalError|OperationAborted|RequestTimeout|ServiceUnavailable|SlowDown|Throttl)/;
const LOGIN_REASONS = /^(ExpiredToken|InvalidToken|InvalidAuthenticationInfo)/;
const MAX_DETAIL_LENGTH = 200;

function describeFailure(
  { status, response }: Answer,
  error: XmlElement | undefined,
  server: string,
  loginHint: string,
): TransferError {
  const reason = /^[\w.]{1,80}$/.exec(child(error, 'Code')?.text ?? '')?.[0];
  const region = child(error, 'Region')?.text || response.headersDistinct['x-amz-bucket-region']?.[0];
  const byStatus = statusFacts(response);
  const facts = { ...byStatus, reason, region, transient: byStatus.transient || PASSING_REASONS.test(reason ?? '') };
  const said = `${status} ${reason ?? response.statusMessage}`;
  if (reason === 'RequestTimeTooSkewed')
    return new TransferError(`${server} refused the request (${said}); set this machine's clock`, facts);
  // What a server says of a login may quote it.
  if (status === 401 || status === 403 || LOGIN_REASONS.test(reason ?? ''))
    return new TransferError(`${server} refused access (${said}); ${loginHint}`, facts);
  const detail = child(error, 'Message')?.text.split('\n')[0]?.slice(0, MAX_DETAIL_LENGTH).replace(/\.$/, '');
  return new TransferError(`${server} answered ${said}${detail ? `: ${detail}` : ''}`, facts);
}

function rootOf(text: string): XmlElement | undefined {
  try {
    // Azure starts with a byte order mark, and S3 with the blanks by which it keeps a slow answer alive.
    return parseXml(text.trimStart()).root ?? undefined;
  } catch {
    return undefined;
  }
}
