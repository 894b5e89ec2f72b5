// Mocks: how they are written, which tasks and steps they match, and answering in their place during a run.
export { bindMocks, refuseUnmocked, type BoundMock } from './bind.ts';
export { Positions, pathOf } from './positions.ts';
export { duration, entriesOf, hasRealAnswer, mocksSchema, oneOrMore, type Keyed } from './schema.ts';
export { ScriptedMocks, type MockSetup } from './scripted.ts';
export { Directory, fits, selectorOf, type Selection, type Selector } from './selector.ts';
export { mockSourcesFrom, readMocks } from './sources.ts';
export { MockUse } from './use.ts';
export { isSameValue } from './values.ts';
