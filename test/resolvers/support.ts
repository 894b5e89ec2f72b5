// Definitions, references, and the servers that hold them, all on loopback.
import { execFileSync, spawn } from 'node:child_process';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { serve } from '../support/servers.ts';
import { scratchFolder } from '../support/windlass.ts';

export const resource = (kind: string, name: string, spec, metadata = {}) => ({
  apiVersion: 'tekton.dev/v1',
  kind,
  metadata: { name, ...metadata },
  spec,
});
export const core = (kind: string, name: string, fields) => ({ apiVersion: 'v1', kind, metadata: { name }, ...fields });
export const secret = (name: string, stringData) => core('Secret', name, { stringData });
export const yaml = (...documents) => documents.map((each) => `${JSON.stringify(each, null, 1)}\n`).join('---\n');
export const list = (values) => Object.entries(values).map(([name, value]) => ({ name, value }));
export const via = (resolver: string, params) => ({ resolver, params: list(params) });
export const step = (script: string) => ({ name: 'say', image: 'busybox', script });
export const task = (says: string, name = 'greet') => resource('Task', name, { steps: [step(`echo ${says}`)] });
export const taskRun = (taskRef) => resource('TaskRun', 'run', { taskRef });
export const pipelineRun = (tasks) => resource('PipelineRun', 'run', { pipelineSpec: { tasks } });

/** Serves `files` by path. A number is a status, and while `down` is set every connection is cut. */
export async function webServer(files: Record<string, unknown> = {}, authorization?: string) {
  const server = { files, down: false, asked: [] as string[], url: '' };
  const port = await serve((request, response) => {
    if (server.down) return request.socket.destroy();
    server.asked.push(request.url!);
    const file = authorization && request.headers.authorization !== authorization ? 401 : (files[request.url!] ?? 404);
    if (typeof file === 'number') return response.writeHead(file).end();
    return response.end(typeof file === 'string' || Buffer.isBuffer(file) ? file : yaml(file));
  });
  return Object.assign(server, { url: `http://127.0.0.1:${port}` });
}

/** A repository behind `git http-backend`. */
export async function gitServer(authorization?: string) {
  const root = scratchFolder();
  const folder = join(root, 'tasks.git');
  const env = { PATH: process.env.PATH, HOME: root, GIT_CONFIG_NOSYSTEM: '1' };
  const author = ['-c', 'user.name=Test', '-c', 'user.email=test@localhost'];
  const git = (...args: string[]) =>
    execFileSync('git', ['-C', folder, ...author, ...args], { env })
      .toString()
      .trim();
  mkdirSync(folder);
  git('init', '-q', '-b', 'main');
  git('config', 'uploadpack.allowFilter', 'true');
  const commit = (files) => {
    for (const name of Object.keys(files)) {
      const content = files[name];
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      if (content.linkTo) symlinkSync(content.linkTo, join(folder, name));
      else writeFileSync(join(folder, name), typeof content === 'string' ? content : yaml(content));
    }
    git('add', '-A');
    git('commit', '-qm', 'Change');
    return git('rev-parse', 'HEAD');
  };
  const server = { git, commit, folder, down: false, fetches: 0, url: '' };
  const port = await serve((request, response) => {
    if (server.down) return request.socket.destroy();
    if (authorization && request.headers.authorization !== authorization) {
      return response.writeHead(401, { 'www-authenticate': 'Basic realm="git"' }).end();
    }
    const { pathname, search } = new URL(request.url!, 'http://127.0.0.1');
    if (request.method === 'GET') server.fetches++;
    const cgi = {
      GIT_PROJECT_ROOT: root,
      GIT_HTTP_EXPORT_ALL: '1',
      GIT_PROTOCOL: String(request.headers['git-protocol'] ?? ''),
      REQUEST_METHOD: request.method,
      PATH_INFO: pathname,
      QUERY_STRING: search.slice(1),
      CONTENT_TYPE: request.headers['content-type'],
    };
    const backend = spawn('git', ['http-backend'], { env: { ...env, ...cgi }, stdio: ['pipe', 'pipe', 'ignore'] });
    request.pipe(backend.stdin.on('error', () => undefined));
    return backend.stdout.toArray().then((chunks) => {
      const all = Buffer.concat(chunks);
      const end = all.indexOf('\r\n\r\n');
      const lines = all.toString('latin1', 0, end).split('\r\n');
      const headers = Object.fromEntries(lines.map((line) => line.split(': ')));
      response.writeHead(parseInt(headers.Status ?? '200'), headers).end(all.subarray(end + 4));
    });
  });
  return Object.assign(server, { url: `http://127.0.0.1:${port}/tasks.git` });
}

export const basic = (login: string) => `Basic ${Buffer.from(login).toString('base64')}`;
