// Owns sprig's functions, which expressions call as `sprig.name(…)`.
import type { FunctionDefinition } from '../function.ts';

export const sprigFunctions: readonly FunctionDefinition[] = [];
