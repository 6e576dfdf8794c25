#!/usr/bin/env bash
# Proves the Linux packages in dist/ inside a minimal root file system, which has no Python, no
# fonts and no X libraries. Run it as root, on Debian or Ubuntu, after packaging/build.py.
#
#     smoke.sh [ROOT]     with ROOT, the root file system is kept there for the next run
set -euo pipefail

here=$(dirname "$(realpath "$0")")
dist=$here/../dist
if [ $# -eq 0 ]; then
    root=$(mktemp -d)
    trap 'rm -rf --one-file-system "$root"' EXIT
    chmod 755 "$root"
else
    root=$(realpath "$1")
fi

if [ ! -e "$root/etc/os-release" ]; then
    release=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
    # shellcheck disable=SC2016 # apt fills this in
    mirror=$(apt-get indextargets --format '$(REPO_URI)' "Release: $release" | sed -n '/^http/{p;q}')
    echo "Making a minimal $release…"
    debootstrap --variant=minbase "$release" "$root" ${mirror:+"$mirror"} >/dev/null
fi
unwanted=$(find "$root/usr" \( -path '*/bin/python*' -o -name 'libpython*' -o -name '*.[ot]t[fc]' \
    -o -name 'libxcb*' -o -name 'libX*' -o -name 'libxkb*' -o -name 'lib*GL*' -o -name 'libfont*' \))
if [ -n "$unwanted" ]; then
    echo "The root file system is not minimal: $unwanted" >&2
    exit 1
fi

# Its /proc is mounted in a namespace of its own, which goes with the command. timeout stays root,
# so it ends when unshare does, and takes the whole namespace with it.
enter=(unshare --mount --pid --kill-child --mount-proc="$root/proc" timeout 1800 chroot)
as_root=("${enter[@]}" "$root")
as_user=("${enter[@]}" --userspec=nobody:nogroup "$root")
run() { env -i HOME=/tmp/home LANG=C.UTF-8 PATH=/usr/sbin:/usr/bin "$@"; }
rm -rf "$root/tmp/home" "$root/srv/kernelstudio"
install -d -o nobody "$root/tmp/home"

echo "The archive…"
tar -xf "$dist"/kernelstudio-*-linux-*.tar.xz -C "$root/srv"
app=/srv/kernelstudio
test -s "$root$app/licences/LGPL-3.0.txt"
test -s "$root$app/_internal/PySide6/Qt/translations/qtbase_zh_CN.qm"
(cd "$here/.." && find kernelstudio -name '*.py') | while read -r module; do
    test -s "$root$app/_internal/${module}c" -o -s "$root$app/_internal/$module" || { echo "The app lacks $module." >&2; exit 1; }
done
main_job=(python3 "$here/proof/main_job.py")
"${main_job[@]}" --root "$root" "${as_user[@]}" "$app/kernelstudio-gui"

# Outside the minimal root, as the portal is the desktop's.
echo "With the desktop's file dialogs, where Qt is told to use Wayland…"
"${main_job[@]}" --dialogs xdg-desktop-portal-gtk env QT_QPA_PLATFORM=wayland \
    XDG_CURRENT_DESKTOP=GNOME dbus-run-session "$root$app/kernelstudio-gui"

echo "Its command line, with Chinese names…"
printf '密度,含糖率,好瓜\n0,0,是\n1,1,是\n0,1,否\n1,0,否\n' | iconv -f UTF-8 -t GBK >"$root/tmp/home/瓜.csv"
for kind in png svg pdf; do
    figure=/tmp/home/瓜.$kind
    run "${as_user[@]}" "$app/kernelstudio" export /tmp/home/瓜.csv --view all --embed-study -o "$figure"
    run "${as_user[@]}" "$app/kernelstudio" solve "$figure" --json | grep '"optimal"' >/dev/null
done
for kind in gif html; do
    figure=/tmp/home/turn.$kind
    run "${as_user[@]}" "$app/kernelstudio" export --preset xor --animate turn --frames 2 -o "$figure"
    run "${as_user[@]}" "$app/kernelstudio" solve "$figure" --json | grep '"optimal"' >/dev/null
done
pdftotext "$root/tmp/home/瓜.pdf" - | grep -x 密度 >/dev/null
pdffonts "$root/tmp/home/瓜.pdf" | grep KernelStudioCJK

# This user cannot write to the app's folder. Only a long solve starts the compiler, which may
# outlive it.
echo "The solver's loops are compiled, and then give the same answer…"
solve="$app/kernelstudio solve --preset spirals --count 8000 --noise 0.3 --gamma 100 --C 100 --json"
run "${as_user[@]}" sh -ec "cd /tmp/home; rm -rf .cache/kernelstudio; $solve >first.json
    timeout 120 sh -c 'until [ -s .cache/kernelstudio/loops-*.bin ]; do sleep 1; done'
    $solve | cmp - first.json"

echo "With no display…"
if advice=$(run "${as_user[@]}" "$app/kernelstudio" 2>&1); then exit 1; fi
grep 'there is no display' <<<"$advice"
if advice=$(run WAYLAND_DISPLAY=wayland-0 "${as_user[@]}" "$app/kernelstudio" 2>&1); then exit 1; fi
grep 'needs XWayland' <<<"$advice"

echo "The Debian package…"
lintian --allow-root --fail-on error "$dist"/kernelstudio_*.deb
cp "$dist"/kernelstudio_*.deb "$root/tmp/home/kernelstudio.deb"
run "${as_root[@]}" dpkg --install /tmp/home/kernelstudio.deb
desktop-file-validate "$root/usr/share/applications/kernelstudio.desktop"
grep -q '\*\.kstudio' "$root/usr/share/mime/packages/kernelstudio.xml"
test -s "$root/usr/share/icons/hicolor/scalable/apps/kernelstudio.svg"
"${main_job[@]}" --root "$root" "${as_user[@]}" kernelstudio-gui
run "${as_root[@]}" dpkg --purge kernelstudio
test ! -e "$root/usr/lib/kernelstudio"

echo "The Linux packages work."
