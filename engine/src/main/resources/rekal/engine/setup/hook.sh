#!/bin/sh
# Written by 'rekal init'. git's hooks call it with their name and arguments.
# Unless rekal.background is false it only queues the commit, and leaves the work to a background process.

store=${0%/*}
launcher=@LAUNCHER@

# Whether some process has the worker's lock open. Only /proc can tell.
is_held() {
    # shellcheck disable=SC3013
    read -r held <"$store/worker.held" && [ "/proc/$held" -ef "$store/worker.lock" ]
} 2>/dev/null

# Where /proc exists, its folder tells a process that was started here from one that reused its id.
is_running() {
    [ -f "$1" ] && read -r pid <"$1" && kill -0 "$pid" &&
        if [ -d /proc/self ]; then
            # shellcheck disable=SC3013
            [ "/proc/$pid/cwd" -ef "$store" ]
        else
            ps -p "$pid" -o command= | grep -q ' worker$'
        fi
} 2>/dev/null

wake() {
    if is_held || is_running "$store/worker.pid" || is_running "$store/worker.starting"; then
        return
    fi
    work_tree=$PWD
    cd -P "$store" || return
    # The worker outlasts the settings that were given for this one command. Only git's trust in this repository goes on,
    # which may have come from them.
    unset GIT_CONFIG_PARAMETERS
    export GIT_CONFIG_COUNT=4 GIT_CONFIG_KEY_0=safe.bareRepository GIT_CONFIG_VALUE_0=all \
        GIT_CONFIG_KEY_1=safe.directory GIT_CONFIG_VALUE_1="${PWD%/*}" \
        GIT_CONFIG_KEY_2=safe.directory GIT_CONFIG_VALUE_2="${PWD%/*/*}" \
        GIT_CONFIG_KEY_3=safe.directory GIT_CONFIG_VALUE_3="$work_tree"
    # The worker gets a session of its own, and none of the caller's streams.
    if command -v setsid; then
        set -- setsid "$launcher" worker
    else
        set -m
        set -- nohup "$launcher" worker
    fi
    "$@" 3>&- 4>&- 5>&- 6>&- 7>&- 8>&- 9>&- &
    echo "$!" >worker.starting
}

leave_repository() {
    unset GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE GIT_PREFIX GIT_COMMON_DIR GIT_OBJECT_DIRECTORY \
        GIT_ALTERNATE_OBJECT_DIRECTORIES GIT_IMPLICIT_WORK_TREE GIT_GRAFT_FILE GIT_SHALLOW_FILE
}

if [ "$1" = post-checkout ]; then
    # A new worktree. It is remembered now, because it may be gone before the next commit.
    case $2 in
        *[!0]*) exit 0 ;;
    esac
    printf 'worktree %s\n' "$PWD" 2>/dev/null >>"$store/places"
    [ -s "$store/agents" ] || exit 0
fi

[ -x "$launcher" ] || launcher=$(command -v rekal) || exit 0

case $1 in
    post-checkout)
        leave_repository
        "$launcher" init --new-worktree </dev/null
        exit 0
        ;;
    hook)
        # An agent's own hook, with its event on stdin.
        exec "$launcher" "$@"
        ;;
    agent)
        # The same, as an earlier release wrote it into an agent's settings.
        "$launcher" watch --once </dev/null
        exit 0
        ;;
esac

if [ "$1" != wake ]; then
    settings=$(git config --type=bool --get-regexp '^rekal\.(enabled|background|share)$' 2>/dev/null)
    hook=$1 enabled=true background=true share=false
    # shellcheck disable=SC2086
    set -- $settings
    while [ $# -ge 2 ]; do
        case $1 in
            rekal.enabled) enabled=$2 ;;
            rekal.share) share=$2 ;;
            *) background=$2 ;;
        esac
        shift 2
    done
    [ "$enabled" = true ] || exit 0
    case $share.$background.$hook.${GIT_REFLOG_ACTION:-} in
        true.true.pre-push.*)
            { true >"$store/share.wanted-push"; } 2>/dev/null
            leave_repository
            wake </dev/null >/dev/null 2>&1
            exit 0
            ;;
        *.*.pre-push.*) exit 0 ;;
        # A pull that rebases runs post-commit alone.
        true.true.post-merge.* | true.true.*.pull*) { true >"$store/share.wanted-sync"; } 2>/dev/null ;;
    esac
    if [ "$background" = false ]; then
        leave_repository
        "$launcher" checkpoint </dev/null
        exit 0
    fi

    # Reading HEAD by hand saves a process; packed refs and other ref formats need git.
    commit='' ref=''
    {
        read -r commit ref <"${GIT_DIR:-.git}/HEAD"
        [ -z "$ref" ] || read -r commit <"$store/../$ref"
    } 2>/dev/null
    case $commit in
        '' | *[!0-9a-f]*)
            commit=$(git rev-parse -q --verify HEAD) || exit 0
            ref=$(git symbolic-ref -q HEAD)
            ;;
    esac
    printf '%s\n' "commit=$commit" "ref=$ref" "worktree=$PWD" @VARIABLES@ end \
        2>/dev/null >"$store/queue/$commit.$$" ||
        printf 'rekal: cannot write to %s: is it full or read-only? The next capture catches up.\n' "$store" >&2
    if [ -s "$store/failure" ] && read -r failure <"$store/failure"; then
        printf 'rekal: the last capture failed: %s\n' "$failure" >&2
    fi
fi

leave_repository
wake </dev/null >/dev/null 2>&1
exit 0
