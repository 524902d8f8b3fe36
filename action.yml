name: symgate
description: Check shared libraries against their ABI baselines
inputs:
  base:
    description: The git revision to judge against; empty to use the committed baselines
    default: ${{ github.event.pull_request.base.sha }}
  config:
    description: The config file
    default: symgate.yaml
  arguments:
    description: Further arguments for `symgate check`, separated by blanks
    default: ""
runs:
  using: composite
  steps:
    - name: Install symgate
      shell: bash
      run: command -v symgate || cargo install --locked --path "$GITHUB_ACTION_PATH"
    - name: Check
      shell: bash
      env:
        BASE: ${{ inputs.base }}
        CONFIG: ${{ inputs.config }}
        ARGUMENTS: ${{ inputs.arguments }}
      run: |
        read -ra arguments <<< "$ARGUMENTS"
        if [ -n "$BASE" ]; then
          git rev-parse --quiet --verify "$BASE^{commit}" > /dev/null || git fetch --no-tags --depth=1 origin "$BASE"
          arguments+=(--base "$BASE")
        fi
        symgate check --config "$CONFIG" --format github "${arguments[@]}"
