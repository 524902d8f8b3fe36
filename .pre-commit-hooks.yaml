- id: symgate
  name: symgate
  description: Check the built libraries against their ABI baselines
  entry: action/pre-commit
  language: script
  pass_filenames: false
  always_run: true
  stages: [pre-push, manual]
