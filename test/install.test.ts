// The package as a newcomer gets it. These need the npm registry or a warm npm cache.
import { execFile } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { repository, scratchFolder } from './support/windlass.ts';

const TEN_MINUTES = 600_000;
const [, readmeCommand] = /^npm ci && bin\/windlass\.js (run .*)$/m.exec(
  readFileSync(join(repository, 'README.md'), 'utf8'),
);

function workshop(context) {
  const folder = scratchFolder();
  // What `npm test` sets would point the npm below at this checkout.
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^npm_(?!config_(?:registry|cache|userconfig))/i.test(name),
  );
  const env = {
    ...Object.fromEntries(inherited),
    WINDLASS_HOME: join(folder, 'home'),
    WINDLASS_CACHE: join(folder, 'cache'),
  };
  const sh = (cwd, command) =>
    promisify(execFile)('sh', ['-c', command], { cwd, env: { ...env, npm_config_prefer_offline: 'true' } }).catch(
      (error) => {
        context.skip(/ENOTFOUND|EAI_AGAIN|ENETUNREACH/.test(error.stderr), 'the npm registry is out of reach');
        throw error;
      },
    );

  /** The working tree as a repository of its own, so that uncommitted changes are tested too. */
  const checkout = async () => {
    context.skip(!existsSync(join(repository, '.git')), 'this is not a git checkout');
    const { stdout } = await sh(repository, 'git ls-files -z --cached --others --exclude-standard');
    const files = stdout.split('\0').filter((file) => file !== '' && existsSync(join(repository, file)));
    for (const file of files) cpSync(join(repository, file), join(folder, 'checkout', file));
    await sh(
      join(folder, 'checkout'),
      'git init -q && git add . && git -c user.name=a -c user.email=a@example.com -c commit.gpgsign=false commit -qm all',
    );
    return join(folder, 'checkout');
  };

  const runInstalled = async (specifier) => {
    const user = join(folder, 'user');
    mkdirSync(user);
    writeFileSync(join(user, 'package.json'), '{}');
    await sh(user, `npm install --no-audit ${specifier}`);
    return sh(join(user, 'node_modules/windlass'), `../.bin/windlass ${readmeCommand}`);
  };
  return { folder, sh, checkout, runInstalled };
}

test(
  "the README's command runs a pipeline in a fresh clone, and so does the package made there",
  { timeout: TEN_MINUTES },
  async (context) => {
    const { sh, checkout, runInstalled } = workshop(context);
    const clone = await checkout();
    expect((await sh(clone, `npm ci && bin/windlass.js ${readmeCommand}`)).stderr).toMatch(/PipelineRun \S+ succeeded/);
    // As pre-commit finds it.
    const tarball = (await sh(clone, 'npm pack')).stdout.trim();
    expect((await runInstalled(`../checkout/${tarball}`)).stderr).toMatch(/PipelineRun \S+ succeeded/);
  },
);

test(
  'installed globally from a git URL, as the README has it, it runs a pipeline',
  { timeout: TEN_MINUTES },
  async (context) => {
    const { folder, sh, checkout } = workshop(context);
    await sh(
      folder,
      `npm install --global --install-links --no-audit --prefix "$PWD/global" "git+file://${await checkout()}"`,
    );
    const ran = await sh(join(folder, 'global/lib/node_modules/windlass'), `../../../bin/windlass ${readmeCommand}`);
    expect(ran.stderr).toMatch(/PipelineRun \S+ succeeded/);
  },
);

test('installed from a git URL, it runs a pipeline', { timeout: TEN_MINUTES }, async (context) => {
  const { checkout, runInstalled } = workshop(context);
  expect((await runInstalled(`"git+file://${await checkout()}"`)).stderr).toMatch(/PipelineRun \S+ succeeded/);
});
