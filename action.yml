name: fluxward check
description: Renders a Flux repository as Flux would, and reports what a change breaks.

inputs:
  paths:
    description: The folders or files to check, with spaces or line breaks between them.
    default: .
  base:
    description: The revision to compare with. Check out with fetch-depth 0, so that it is there.
    default: ${{ github.event.pull_request.base.sha }}
  fail-on:
    description: One of error, warning and new. The default is new where there is a base, and else error.
    default: ""
  arguments:
    description: More options for fluxward check, with spaces or line breaks between them.
    default: ""
  sarif:
    description: A file to write a SARIF report to. That takes a second run.
    default: ""

outputs:
  markdown:
    description: The path of the report as a pull request comment.
    value: ${{ steps.check.outputs.markdown }}

runs:
  using: composite
  steps:
    - name: Install fluxward
      shell: bash
      run: |
        python3 -m venv "$RUNNER_TEMP/fluxward"
        "$RUNNER_TEMP/fluxward/bin/pip" install --quiet --requirement "$GITHUB_ACTION_PATH/requirements.lock"
        "$RUNNER_TEMP/fluxward/bin/pip" install --quiet --no-deps "$GITHUB_ACTION_PATH"
    - name: Check
      id: check
      shell: bash
      # The inputs reach the script only as variables, so that none of them is run as a command.
      env:
        PATHS: ${{ inputs.paths }}
        BASE: ${{ inputs.base }}
        FAIL_ON: ${{ inputs.fail-on }}
        ARGUMENTS: ${{ inputs.arguments }}
        SARIF: ${{ inputs.sarif }}
      run: |
        PATH="$RUNNER_TEMP/fluxward/bin:$PATH"
        read -ra words <<< "$(tr '\n' ' ' <<< "$PATHS $ARGUMENTS")"
        if [ -n "$BASE" ]; then
          words+=("--base=$BASE" "--fail-on=${FAIL_ON:-new}")
        else
          words+=("--fail-on=${FAIL_ON:-error}")
        fi
        report="$RUNNER_TEMP/fluxward.md"
        echo "markdown=$report" >> "$GITHUB_OUTPUT"
        if [ -n "$SARIF" ]; then
          fluxward check "${words[@]}" --output sarif > "$SARIF" || [ -s "$SARIF" ]
        fi
        fluxward check "${words[@]}" --output markdown | tee "$report" | tee -a "$GITHUB_STEP_SUMMARY"
