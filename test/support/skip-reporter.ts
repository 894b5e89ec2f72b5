/** Ends a test run by saying what was skipped, and why. A test skipped with no note says why in its name. */
export default class SkipReporter {
  #isFiltered = false;

  onInit({ config }) {
    this.#isFiltered = config.testNamePattern !== undefined;
  }

  onTestRunEnd(modules) {
    const counts = new Map();
    for (const module of modules) {
      for (const test of module.children.allTests('skipped')) {
        const { note } = test.result();
        const reason = `${module.relativeModuleId}: ${note ?? test.fullName}`;
        if (note || !this.#isFiltered) counts.set(reason, (counts.get(reason) ?? 0) + 1);
      }
    }
    for (const [reason, count] of counts) console.log(`Skipped ${count} in ${reason}`);
  }
}
