name: Korean spacing
description: Checks the spaces in the Korean prose that a pull request changes.

inputs:
  paths:
    description: The files and folders to check, one a line.
    default: .
  changed:
    description: >-
      Check only the lines that differ from this revision. By default, those of the pull request,
      and on any other event all lines.
    default: ""

# Inputs reach the scripts only as variables, so that none is read as shell code.
runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.13"
        update-environment: false

    - name: Install seqdemo
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      # -I here, and -P below, keep Python from importing the pull request's own files.
      run: |
        "$PYTHON" -I -m pip install --quiet --upgrade --target "$RUNNER_TEMP/seqdemo" "$GITHUB_ACTION_PATH"

    - name: Check the spacing
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        PATHS: ${{ inputs.paths }}
        CHANGED: ${{ inputs.changed }}
        PULL_HEAD: ${{ github.event.pull_request.head.sha }}
        PULL_BASE: ${{ github.event.pull_request.base.sha }}
      run: |
        if [[ -z $CHANGED && -n $PULL_HEAD ]]; then
          # Unlike HEAD^, the commit itself names its parents even in a shallow clone.
          parents=$(git cat-file commit HEAD | sed -n '1,/^$/s/^parent //p')
          if [[ $parents == *$'\n'"$PULL_HEAD" ]]; then
            # GitHub's trial merge. Its first parent can be newer than the event's base.
            CHANGED=${parents%%$'\n'*}
            git cat-file -e "$CHANGED" || git fetch --quiet --no-tags --depth=1 origin "$CHANGED"
          elif ! git merge-base --is-ancestor "$PULL_HEAD" HEAD ||
            ! CHANGED=$(git merge-base HEAD "$PULL_BASE"); then
            echo "::error title=seqdemo::Check out the pull request's merge commit, or its head with fetch-depth: 0."
            exit 2
          fi
        fi

        arguments=(--check --report github --skip-unchosen ${CHANGED:+"--changed=$CHANGED"} --)
        while read -r path; do
          if [[ -n $path ]]; then arguments+=("$path"); fi
        done <<< "${PATHS:-.}"
        PYTHONPATH=$RUNNER_TEMP/seqdemo "$PYTHON" -P -m seqdemo space "${arguments[@]}"
