#!/usr/bin/env bash
# Does the main job as a user would, on a virtual screen: starts the window, clicks points into a
# new study and exports a PDF. Then checks the study inside that PDF.
#
#     main_job.sh ROOT COMMAND...
#
# COMMAND opens the window, and sees the folder ROOT as /. XVFB_DISPLAY, such as :7, names the
# screen; without it, a free one is taken.
set -euo pipefail

root=$1
shift
here=$(dirname "$(realpath "$0")")
work=$(mktemp -d "$root/tmp/main-job.XXXXXX")
inside=/tmp/$(basename "$work")
chmod 777 "$work" # COMMAND may run as another user
patience=180 # seconds for any one step
started=()

finish() {
    status=$?
    if [ "$status" -ne 0 ]; then
        cat "$work/app.log" "$work/xvfb.log" >&2
        kill -KILL "${app:-}" 2>/dev/null || true # unshare ignores a gentler signal
    fi
    kill "${started[@]}" 2>/dev/null || true
    wait 2>/dev/null
    rm -rf "$work"
    exit "$status"
}
trap finish EXIT

wait_for() {
    local what=$1 deadline=$((SECONDS + patience))
    shift
    until "$@"; do
        if [ "$SECONDS" -ge "$deadline" ] || ! kill -0 "${started[@]: -1}" 2>/dev/null; then
            echo "Gave up waiting for $what." >&2
            return 1
        fi
        sleep 0.1
    done
}

find_window() { window=$(xdotool search --onlyvisible --limit 1 --name "$1"); }

is_closed() { ! find_window "$1"; }

# There is no window manager to give a new window the keyboard.
enter_window() {
    wait_for "the window $1" find_window "$1"
    xdotool windowfocus --sync "$window"
}

# Until the new study's first picture is up, a click places nothing. Afterwards, a repeated one
# only takes hold of the point that is there.
place_first_point() {
    xdotool mousemove --window "$window" "$1" "$2" click 1
    [[ $(xdotool getwindowname "$window") == 'Untitled*'* ]]
}

touch "$work"/{app,xvfb}.log
Xvfb ${XVFB_DISPLAY:+"$XVFB_DISPLAY"} -displayfd 3 -screen 0 1366x768x24 -noreset \
    3>"$work/display" 2>"$work/xvfb.log" &
started+=($!)
wait_for "the virtual screen" test -s "$work/display"
DISPLAY=:$(<"$work/display")
export DISPLAY

env -i DISPLAY="$DISPLAY" HOME="$inside" LANG=C.UTF-8 PATH=/usr/sbin:/usr/bin "$@" \
    >"$work/app.log" 2>&1 &
app=$!
started+=("$app")
enter_window 'Lifting circles.*Kernel Studio'
xdotool key ctrl+n
enter_window 'Untitled.*Kernel Studio'
main=$window

# XOR, a little askew so that a mirrored or turned picture would not pass: x, y and mouse button.
clicks=("420 240 1" "660 500 1" "640 220 3" "440 470 3")
read -r x y _ <<<"${clicks[0]}"
wait_for "the first point" place_first_point "$x" "$y"
for click in "${clicks[@]:1}"; do
    read -r x y button <<<"$click"
    xdotool mousemove --window "$main" "$x" "$y" click "$button"
done

xdotool key ctrl+e
enter_window '^Export figure'
xdotool key alt+f End alt+s # the last format is PDF
enter_window '^Save figure'
xdotool key ctrl+a type "$inside/figure.pdf"
xdotool key Return
wait_for "the PDF" test -s "$work/figure.pdf"

pdfdetach -save 1 -o "$work/study.kstudio" "$work/figure.pdf"
python3 "$here/check_clicks.py" "$work/study.kstudio" "${clicks[@]}"
pdftotext "$work/figure.pdf" - | grep 'Separated.*4 support vectors'

wait_for "the dialog to close" is_closed '^Export figure'
xdotool windowfocus --sync "$main" key ctrl+q
enter_window '^Kernel Studio$'
xdotool key alt+d # Don't save
timeout "$patience" tail --pid="$app" --sleep-interval=0.1 --follow /dev/null
wait "$app"
if grep -q Traceback "$work/app.log"; then exit 1; fi
