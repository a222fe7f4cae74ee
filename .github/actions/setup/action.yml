name: Set up
description: Python, the lectures' last outputs and, on Linux, PyTorch's CPU build

inputs:
  python:
    description: Its version
    required: true
  cache:
    description: A name for runs whose outputs cannot serve the others
    default: pinned

runs:
  using: composite
  steps:
    - uses: actions/setup-python@v6
      with:
        python-version: ${{ inputs.python }}
    - uses: actions/cache@v5
      with:
        path: _build/executed
        key: executed-${{ inputs.cache }}-${{ runner.os }}-${{ inputs.python }}-${{ github.sha }}
        restore-keys: executed-${{ inputs.cache }}-${{ runner.os }}-${{ inputs.python }}-
    # pip would take the CUDA build, which has several GB.
    - if: runner.os == 'Linux'
      shell: bash
      run: |
        export UV_TORCH_BACKEND=cpu
        python -m pip install uv
        python -m venv .venv
        uv pip install --python .venv "$(grep -m1 '^torch' requirements.txt)"
