/** What `--help` shows after the options. */
export const AFTER_HELP = {
  windlass: `
Exit status:
  0 succeeded   1 the run failed   2 invalid input; nothing ran   3 can't work here   130 interrupted

Environment:
  WINDLASS_HOME   history, logs and artifacts (default: ~/.local/state/windlass)
  WINDLASS_CACHE  unpacked images (default: ~/.cache/windlass)`,
  run: `
Examples:
  windlass run pipeline.yaml --host-tools
  windlass run tasks/ pipeline.yaml -p tag=1.4 -w source=. --host-tools
  windlass run workflow.yaml --image 'python:*=oci:./images:python' -o json

Ctrl-C stops the steps and runs clean-up; a second one ends that too.`,
  lint: `
Examples:
  windlass lint .tekton/
  helm template chart/ | windlass lint --strict -`,
  resume: `
Examples:
  windlass resume @latest
  windlass resume release-x7k2p approve -p decision=yes`,
} as const;
