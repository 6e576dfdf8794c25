#!/usr/bin/env bash
# Proves that a wheel, and then a git URL, each install outside the checkout with every resource
# and do the main job. Both are made from the last commit.
set -euo pipefail

checkout=$(realpath "$(dirname "$0")/..")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
git clone --quiet "$checkout" source
python3 -m venv venv
pip=(venv/bin/pip --quiet --disable-pip-version-check)

check() {
    package=$(venv/bin/python -c 'import kernelstudio; print(kernelstudio.__path__[0])')
    [[ $package == "$work"/venv/* ]]
    diff --recursive source/resources "$package/resources"
    diff --recursive --exclude __pycache__ source/docs "$package/docs"
    venv/bin/kernelstudio export --preset circles --lift normal-density --view all -o figure.pdf
    venv/bin/kernelstudio solve figure.pdf --json | grep '"mistakes": 0' >/dev/null

    # The window is opened by the menu entry's own command.
    XDG_DATA_HOME=$work/share venv/bin/kernelstudio menu-entry
    entry=share/applications/kernelstudio.desktop
    desktop-file-validate "$entry"
    mapfile -t command < <(sed -n 's/^Exec=\(.*\) %f$/\1/p' "$entry" | xargs printf '%s\n')
    python3 "$checkout/packaging/proof/main_job.py" "${command[@]}"
    venv/bin/kernelstudio-gui --version

    "${pip[@]}" uninstall --yes kernelstudio
    rm -r figure.pdf share
}

echo "From a wheel…"
"${pip[@]}" wheel --no-deps --wheel-dir wheels ./source
"${pip[@]}" install --no-compile --constraint source/requirements.lock wheels/*.whl
check

echo "From a git URL…"
"${pip[@]}" install --no-compile "git+file://$work/source"
check

echo "Both installations work."
