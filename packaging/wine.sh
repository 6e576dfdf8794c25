#!/usr/bin/env bash
# Builds the Windows packages on Linux, under Wine, and proves them there. Run it as root, on Debian
# or Ubuntu for x86-64, with micromamba and the packages in apt-packages.txt.
#
#     wine.sh                   build into dist/, then prove
#     wine.sh build | prove     one of the two
#     wine.sh test [ARGUMENTS]  run the tests on Windows Python; the arguments go to pytest
#
# Wine and Windows Python are kept in ~/.cache/kernelstudio/wine for the next run.
set -euo pipefail

# In namespaces of its own, so that no mount and no Windows process outlives the script.
if [ $$ -ne 1 ]; then exec unshare --mount --pid --kill-child --mount-proc "$0" "$@"; fi

checkout=$(realpath "$(dirname "$0")/..")
cache=${XDG_CACHE_HOME:-$HOME/.cache}/kernelstudio/wine
root=$cache/root
python=$cache/python
mkdir -p "$cache"
cd "$checkout"

# once NAME COMMAND...: makes the folder NAME in the cache, unless an earlier run finished it.
once() {
    local folder=$cache/$1
    shift
    if [ -e "$folder.done" ]; then return; fi
    echo "Making $folder…"
    rm -rf --one-file-system "$folder"
    "$@" >/dev/null
    touch "$folder.done"
}

# Debian 13 has Wine 10. Wine 8 lacks bcryptprimitives.dll, which python-calamine needs.
once root debootstrap --variant=minbase \
    --include=wine,wine64,nsis,fonts-liberation,fonts-wqy-microhei trixie "$root"
conda=(env CONDA_PKGS_DIRS="$cache/conda" micromamba create --yes --quiet --channel conda-forge)
once python "${conda[@]}" --prefix "$python" --platform win-64 python=3.11
once icu "${conda[@]}" --prefix "$cache/icu" --platform win-64 icu
once uv "${conda[@]}" --prefix "$cache/uv" uv
"$cache/uv/bin/uv" pip install --quiet --exact --python python3 --only-binary :all: \
    --python-platform x86_64-pc-windows-msvc --python-version 3.11 \
    --target "$python/Lib/site-packages" --requirements requirements.lock

for folder in /proc /dev "$checkout" "$python" "$cache/conda"; do
    mkdir -p "$root$folder"
    mount --rbind "$folder" "$root$folder"
done

Xvfb -displayfd 3 -screen 0 2560x1440x24 -noreset 3>"$root/tmp/display" 2>/dev/null &
until [ -s "$root/tmp/display" ]; do sleep 0.1; done
DISPLAY=:$(<"$root/tmp/display")
rm "$root/tmp/display"

# NumPy needs Microsoft's C runtime in place of Wine's.
inside=(chroot "$root" env -i -C "$checkout" DISPLAY="$DISPLAY" HOME=/root LANG=C.UTF-8
    PATH=/usr/bin WINEDEBUG=-all 'WINEDLLOVERRIDES=ucrtbase=n,b;mscoree,mshtml,winedbg.exe,winemenubuilder.exe=')

# A new Windows, with stand-ins for the two libraries that the real one has and Wine has not.
make_windows() {
    local system=$root$1/drive_c/windows/system32
    rm -rf "${root:?}$1"
    "${inside[@]}" WINEPREFIX="$1" sh -c 'wineboot --init && wineserver --wait' 2>/dev/null
    cp "$python/ucrtbase.dll" "$cache"/icu/Library/bin/icu{uc,dt,in}*.dll "$system"
    # With a colour profile, Qt calls a function that Wine lacks, and then finds no screen.
    rm -f "$system"/spool/drivers/color/*
}

windows_python() {
    once root/developer make_windows /developer
    # Under Wine, Python can use pipes as its standard streams, but not files.
    : | "${inside[@]}" WINEPREFIX=/developer WINEPATH="Z:$python/Library/bin" \
        PYTHONPATH="Z:$checkout" wine "$python/python.exe" "$@" 2>&1 | cat
}

build() {
    windows_python packaging/build.py --no-installer
    # This Wine runs only 64-bit programs, and NSIS makes 32-bit ones unless told.
    "${inside[@]}" makensis -V2 -WX '-XTarget amd64-unicode' packaging/installer.nsi
}

prove() {
    make_windows /student
    DISPLAY=$DISPLAY "$cache/uv/bin/uv" run --quiet --no-project --with "$(grep ^openpyxl requirements.lock)" \
        packaging/proof/windows.py "$root/student" "${inside[@]}" WINEPREFIX=/student
}

case ${1:-all} in
all)
    build
    prove
    ;;
build | prove) "$1" ;;
test) windows_python -m pytest -q "${@:2}" ;;
*)
    sed -n '2,/^set/s/^# \?//p' "$0" >&2
    exit 2
    ;;
esac
