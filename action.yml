name: symgate
description: Check shared libraries against their ABI baselines
inputs:
  base:
    description: The commit, branch or tag to judge against; empty to use the committed baselines
    default: ${{ github.event.pull_request.base.sha }}
  config:
    description: The config file
    default: symgate.yaml
  arguments:
    description: Further arguments for `symgate check`, separated by blanks or line breaks
    default: ""
  comment:
    description: Whether to keep one comment on the pull request up to date
    default: "false"
  token:
    description: The token for that comment, which must be allowed to write to pull requests
    default: ${{ github.token }}
  artifact:
    description: The artifact in which a failing check leaves its dumps; unique within a workflow
    default: symgate-dumps-${{ github.job }}-${{ strategy.job-index }}
  release:
    description: The tag of the release whose binary is taken; without such a binary, symgate is built
    default: ${{ github.action_ref }}
  releases:
    description: The URL under which each release has its files
    default: ${{ github.server_url }}/${{ github.action_repository }}/releases/download
  sha256:
    description: The checksum that the release's archive must have, beside the one that it lists itself
    default: ""
runs:
  using: composite
  steps:
    - name: Download symgate
      id: download
      shell: bash
      env:
        RELEASE: ${{ inputs.release }}
        RELEASES: ${{ inputs.releases }}
        SHA256: ${{ inputs.sha256 }}
      run: bash "$GITHUB_ACTION_PATH/action/install" download >> "$GITHUB_OUTPUT"
    - name: Restore an earlier build
      id: restore
      if: steps.download.outputs.key
      uses: actions/cache/restore@v4
      with:
        path: ${{ steps.download.outputs.cache }}
        key: ${{ steps.download.outputs.key }}
    - name: Build symgate
      if: steps.download.outputs.key
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/install" build
    # Saved at once, since the cache's own last step does not run after a failing check.
    - name: Keep the build
      if: steps.download.outputs.key && steps.restore.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ steps.download.outputs.cache }}
        key: ${{ steps.download.outputs.key }}
    - name: Check
      shell: bash
      env:
        BASE: ${{ inputs.base }}
        CONFIG: ${{ inputs.config }}
        ARGUMENTS: ${{ inputs.arguments }}
        PULL_REQUEST: ${{ inputs.comment == 'true' && github.event.pull_request.number || '' }}
        TOKEN: ${{ inputs.comment == 'true' && inputs.token || '' }}
        COMMENT_NAME: ${{ inputs.artifact }}
      run: |
        read -d '' -ra arguments <<< "$ARGUMENTS" || true
        # The history shows what has shipped, and where the change branched off. Old files are
        # fetched only when they are read. symgate says so if the history is missing.
        if [ "$(git rev-parse --is-shallow-repository)" = true ]; then
          git fetch --quiet --no-tags --unshallow --filter=blob:none origin "$(git rev-parse HEAD)" || true
        fi
        git fetch --quiet origin 'refs/tags/*:refs/tags/*' || true
        if [ -n "$BASE" ]; then
          if ! git rev-parse --quiet --verify --end-of-options "$BASE^{commit}" > /dev/null &&
            git fetch --quiet --no-tags origin -- "${BASE#origin/}"; then
            BASE=$(git rev-parse 'FETCH_HEAD^{commit}')
          fi
          arguments+=(--base "$BASE")
        fi
        output=${RUNNER_TEMP:-$(mktemp -d)}/symgate
        status=0
        TOKEN='' symgate check --config "$CONFIG" --format github --dumps "$output/dumps" \
          --report "markdown=$output/report.md" "${arguments[@]}" || status=$?
        if [ -n "${PULL_REQUEST:-}" ]; then
          # The token of a fork's pull request cannot write, which says nothing about the ABI.
          "$GITHUB_ACTION_PATH/action/comment" "$output/report.md" ||
            echo '::warning::symgate could not comment on the pull request'
        fi
        exit "$status"
    - name: Keep the dumps
      if: failure()
      uses: actions/upload-artifact@v4
      with:
        name: ${{ inputs.artifact }}
        path: ${{ runner.temp }}/symgate/dumps
        if-no-files-found: ignore
        overwrite: true
