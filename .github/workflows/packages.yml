name: Packages

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The oldest Linux on offer, as the app needs at least the glibc that built it.
          - os: ubuntu-22.04
            program: build/app/kernelstudio/kernelstudio
          - os: windows-latest
            program: build/app/kernelstudio/kernelstudio.exe
          - os: macos-latest
            program: build/app/Kernel Studio.app/Contents/MacOS/kernelstudio
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"

      - name: Install Qt's libraries and the smoke test's tools
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          grep '^[a-z]' packaging/apt-packages.txt | xargs sudo apt-get install --yes

      - name: Build
        run: |
          python -m pip install --constraint requirements.lock --editable . pyinstaller
          python packaging/build.py

      - name: Export a figure and solve it again
        env:
          PROGRAM: ${{ matrix.program }}
        run: |
          "$PROGRAM" export --preset moons --view all -o figure.pdf
          "$PROGRAM" solve figure.pdf --json | grep '"optimal"' > /dev/null

      - name: Click through the app in a minimal root file system
        if: runner.os == 'Linux'
        run: sudo packaging/smoke.sh

      - uses: actions/upload-artifact@v4
        with:
          name: kernelstudio-${{ runner.os }}
          path: dist/*
          compression-level: 0
          if-no-files-found: error
