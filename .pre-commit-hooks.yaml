- id: windlass-lint
  name: windlass lint
  description: Checks Tekton and Argo Workflows YAML. Give the folders that hold it in `args`.
  entry: windlass lint
  language: node
  types_or: [yaml, json]
  # A change to one file can break another that refers to it, so whole folders are checked.
  pass_filenames: false
  args: [.]
