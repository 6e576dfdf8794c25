name: Packages

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    # The app needs at least the glibc that built it. The smoke test makes namespaces.
    container:
      image: ubuntu:22.04
      options: --privileged --init
    env:
      # Or setup-python would take the runner's own Python, which needs a newer glibc.
      AGENT_TOOLSDIRECTORY: /opt/tools
      DEBIAN_FRONTEND: noninteractive
      LANG: C.UTF-8
    steps:
      - name: Install what the actions need
        run: |
          apt-get update
          apt-get install --yes ca-certificates git libexpat1 libreadline8 libsqlite3-0
          git config --system --add safe.directory '*'
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Test, build and smoke-test
        run: .ci/run
      - uses: actions/upload-artifact@v7
        with:
          name: linux
          path: dist/*
          compression-level: 0
          if-no-files-found: error

  windows-and-macos:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-2025, macos-15, macos-15-intel]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - if: runner.os == 'Windows'
        run: choco install nsis --yes --no-progress
      - run: python make.py test
      - run: python make.py package

      - name: Install
        if: runner.os == 'Windows'
        shell: pwsh
        run: |
          Start-Process (Get-Item dist/*-setup.exe) /S -Wait
          Add-Content $env:GITHUB_PATH "$env:LOCALAPPDATA\Programs\Kernel Studio"
      - name: Unpack
        if: runner.os == 'macOS'
        run: |
          ditto -x -k dist/*.zip "$RUNNER_TEMP"
          echo "$RUNNER_TEMP/Kernel Studio.app/Contents/MacOS" >> "$GITHUB_PATH"
      - name: Export a figure and solve it again
        run: |
          kernelstudio export --preset moons --view all -o figure.pdf
          kernelstudio solve figure.pdf --json | grep '"optimal"' > /dev/null

      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.os }}
          path: dist/*
          compression-level: 0
          if-no-files-found: error

  release:
    if: github.ref_type == 'tag'
    needs: [linux, windows-and-macos]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
    steps:
      - uses: actions/download-artifact@v8
        with:
          path: dist
          merge-multiple: true
      - name: Attach the packages to the tag's release
        run: |
          gh release view "$GITHUB_REF_NAME" ||
            gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes
          gh release upload "$GITHUB_REF_NAME" dist/* --clobber
