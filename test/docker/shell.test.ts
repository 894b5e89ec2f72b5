import { beforeEach } from 'vitest';
import { testShells } from '../retry/shell-contract.ts';
import { NO_ENGINE, TEST_IMAGE } from './engine.ts';

beforeEach(({ skip }) => skip(NO_ENGINE !== undefined, NO_ENGINE));

testShells(['--runtime', 'docker'], TEST_IMAGE);
