- id: symgate
  name: symgate
  description: Check the built libraries against their ABI baselines
  entry: symgate check
  language: rust
  pass_filenames: false
  always_run: true
  stages: [pre-push, manual]
