export type Query = Readonly<Record<string, string | undefined>>;

/** The server's answer was no. A status of 0 means that there was no answer. */
export class ApiError extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

export function asApiError(caught: unknown): ApiError {
  return caught instanceof ApiError ? caught : new ApiError(0, 'The server can’t be reached.');
}

export function withQuery(path: string, query: Query = {}): string {
  const given = Object.entries(query).flatMap(([name, value]) => (value ? [[name, value]] : []));
  return given.length > 0 ? `${path}?${new URLSearchParams(given).toString()}` : path;
}

export function apiUrl(parts: readonly string[], query?: Query): string {
  return withQuery(`/api/page/${parts.map(encodeURIComponent).join('/')}`, query);
}

async function send(url: string, init: RequestInit): Promise<Response> {
  const response = await fetch(url, init);
  if (response.ok) return response;
  // The server answers a page without a session with its sign-in form, and comes back to the same address.
  if (response.status === 401) location.reload();
  const body = (await response.json().catch(() => ({}))) as { readonly message?: string };
  throw new ApiError(response.status, body.message ?? `The server answered ${response.status}.`);
}

export async function get<Answer>(url: string, signal: AbortSignal): Promise<Answer> {
  return (await (await send(url, { signal })).json()) as Answer;
}

export async function post<Answer>(url: string, body: unknown = {}, signal?: AbortSignal): Promise<Answer> {
  const init = { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(body), signal };
  return (await (await send(url, init)).json()) as Answer;
}

/** The JSON lines of a response, in the batches in which they arrive. The first is empty, and says that it is open. */
export async function* linesOf<Message>(url: string, signal: AbortSignal): AsyncGenerator<Message[]> {
  const { body } = await send(url, { signal });
  const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
  yield [];
  let rest = '';
  for (let read = await reader?.read(); read?.value !== undefined; read = await reader?.read()) {
    const end = read.value.lastIndexOf('\n') + 1;
    const whole = end > 0 ? rest + read.value.slice(0, end) : '';
    rest = end > 0 ? read.value.slice(end) : rest + read.value;
    if (whole) yield whole.split('\n').flatMap((line) => (line ? (JSON.parse(line) as Message) : []));
  }
}
