# rekal: begin. It does nothing in a clone without rekal, and leaves the hook's input for the lines below.
if [ "${1:-}" = committed ] && read -r rekal_first; then
    rekal_refs=$rekal_first
    while read -r rekal_line; do
        # The shell reads a few lines sooner than cat starts, but is slow with many.
        [ ${#rekal_refs} -lt 999 ] || rekal_line=$(printf '%s\n' "$rekal_line" && cat)
        rekal_refs="$rekal_refs
$rekal_line"
    done
    case $rekal_first in
        *HEAD | *' refs/heads/'* | *' refs/remotes/'*)
            rekal_hook="@GIT_DIR@/rekal/hook"
            [ ! -f "$rekal_hook" ] || @RUN@ || true
            ;;
    esac
    exec <<REKAL
$rekal_refs
REKAL
fi
# rekal: end
