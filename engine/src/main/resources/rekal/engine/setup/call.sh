# rekal: begin. It does nothing in a clone without rekal, and leaves the hook's input for the lines below.
if [ "${1:-}" = committed ] && read -r rekal_first; then
    rekal_refs=$rekal_first
    while read -r rekal_line; do
        # The shell reads a few lines sooner than cat starts, but is slow with many.
        [ ${#rekal_refs} -lt 999 ] || rekal_line=$(printf '%s\n' "$rekal_line" && cat)
        rekal_refs="$rekal_refs
$rekal_line"
    done
    # git may run this hook for each of a thousand refs, so only the shell's builtins decide.
    # shellcheck disable=SC3013
    rekal_cares() {
        case $rekal_first in
            # A deletion.
            *' 0000000000000000000000000000000000000000'*) return 1 ;;
            *' refs/remotes/'*) ;;
            *HEAD) return 0 ;;
            *' refs/heads/'*)
                # Packing reports each ref as new.
                [ "${rekal_first#00000000}" = "$rekal_first" ] || [ ! -f "$rekal_git/packed-refs.lock" ] || return 1
                read -r _ rekal_line <"${GIT_DIR:-.git}/HEAD" || return 0
                case $rekal_line in "${rekal_first##* }" | refs/heads/.invalid) return 0 ;; esac
                ;;
            *) return 1 ;;
        esac
        # Of the other branches that one git process moves, the first five tell enough. /proc shows an id that was used again.
        [ ! "/proc/$PPID" -nt "$rekal_hook.refs" ] && read -r rekal_pid rekal_count <"$rekal_hook.refs" &&
            [ "$rekal_pid" = "$PPID" ] || rekal_count=0
        [ "$rekal_count" != 5 ] || return 1
        echo "$PPID $((rekal_count + 1))" >"$rekal_hook.refs" || true
    } 2>/dev/null
    rekal_git=${GIT_COMMON_DIR:-${GIT_DIR:-.git}}
    [ ! -f "$rekal_git/commondir" ] || rekal_git=$rekal_git/../..
    rekal_hook=$rekal_git/rekal/hook
    [ ! -f "$rekal_hook" ] || ! rekal_cares || @RUN@ || true
    exec <<REKAL
$rekal_refs
REKAL
fi
# rekal: end
