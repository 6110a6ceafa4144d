#!/bin/sh
# Written by 'rekal init'. git's hooks and the agents' settings call it, with an event and its arguments.
# Unless rekal.background is false it only queues the commit, and leaves the work to a background process.

# Where the hook reads this script into its own shell, $0 is the hook, and this script's path comes last.
case $1 in
    post-ref-update) store=${3:-$0} ;;
    *) store=$0 ;;
esac
store=${store%/*}
launcher=@LAUNCHER@

# Has the launcher start a worker, unless one answers on the store's socket. The commit waits for neither.
wake() {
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
}

leave_repository() {
    unset GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE GIT_PREFIX GIT_COMMON_DIR GIT_OBJECT_DIRECTORY \
        GIT_ALTERNATE_OBJECT_DIRECTORIES GIT_IMPLICIT_WORK_TREE GIT_GRAFT_FILE GIT_SHALLOW_FILE
}

find_launcher() {
    [ -x "$launcher" ] || launcher=$(command -v rekal)
}

# Runs rekal while git waits, and ends.
run() {
    leave_repository
    ! find_launcher || "$launcher" "$@" </dev/null
    exit 0
}

wake_and_end() {
    leave_repository
    ! find_launcher || wake </dev/null >/dev/null 2>&1
    exit 0
}

# Sets $background and $share, or ends if capture is paused. The hook only asks to share: the worker decides whether an accepted
# policy counts, and whether the clone's own setting beats it.
read_settings() {
    enabled=true background=true share=false policy=false key=''
    for word in $(git config --type=bool-or-str --get-regexp '^rekal\.(enabled|background|share|accepted)$' 2>/dev/null); do
        case $word in
            rekal.*) key=$word && continue ;;
            [Nn][Oo][Tt][Ee][Ss]) word=true ;;
        esac
        case $key in
            rekal.enabled) enabled=$word ;;
            rekal.background) background=$word ;;
            rekal.share) share=$word ;;
            rekal.accepted) [ "$word" != true ] || policy=true ;;
        esac
    done
    [ "$enabled" != false ] || exit 0
    [ "$share" = true ] || share=$policy
    case $background in
        false) share=false ;;
        *) background=true ;;
    esac
}

# The worker has no terminal, so it leaves word when a policy keeps it from sharing.
tell_of_hold() {
    [ -s "$store/share.held" ] && read -r held <"$store/share.held" || return 0
    printf 'rekal: %s\n' "$held" >&2
    { true >"$store/share.held"; } 2>/dev/null
}

ask_for() {
    { true >"$store/share.wanted-$1"; } 2>/dev/null
}

# Sets $branch to the ref that HEAD names, if any. Reading it by hand saves a process; other ref formats need git.
read_branch() {
    branch=''
    read -r _ branch <"${GIT_DIR:-.git}/HEAD" && [ "$branch" != refs/heads/.invalid ] ||
        branch=$(git symbolic-ref -q HEAD)
} 2>/dev/null

# git runs a hook in the root of the work tree, unless it was only given a git folder. Then this may be any project's folder.
# shellcheck disable=SC3013
is_in_work_tree() {
    [ -z "${GIT_DIR:-}" ] || [ -n "${GIT_WORK_TREE:-}" ] || [ .git -ef "$GIT_DIR" ] ||
        { read -r _ link <.git && [ "$link" -ef "$GIT_DIR" ]; }
} 2>/dev/null

# The worktree is remembered now, because it may be gone before the next commit.
on_new_worktree() {
    printf 'worktree %s\n' "$PWD" 2>/dev/null >>"$store/places"
    # When git deletes the other name of this hard link, the file's ctime tells when the worktree was removed.
    {
        read -r _ git_dir <.git && mkdir -p "$store/worktrees" && id=$(date +%s)-$$ &&
            { ln .git "$store/worktrees/$id" || ln "$git_dir/commondir" "$store/worktrees/$id"; } &&
            printf 'link %s %s\n' "$id" "$PWD" >>"$store/places"
    } 2>/dev/null
    [ ! -s "$store/agents" ] || run init --new-worktree
}

# git overwrites an ignored file without a word. So if one that rekal hid has been edited, 'status' lets git see it again.
# Sets $hidden to a format for 'git for-each-ref' that names each hidden file in a branch.
# shellcheck disable=SC2094,SC3013
show_edited_files() {
    hidden=''
    while read -r line; do
        [ "$line" = '# added by rekal' ] || continue
        read -r line
        hidden="${hidden:+$hidden%0a}%(objectname):${line#/}"
        [ ! ".$line" -nt "$store/../info/exclude" ] || (run status >/dev/null)
    done <"$store/../info/exclude"
} 2>/dev/null

# No hook runs before a checkout, so a file must be visible as soon as a branch has its name. In doubt, as in a partial clone, it is.
show_files_of_branches() {
    if git for-each-ref --format="$hidden" refs/heads refs/remotes |
        { git -c protocol.allow=never cat-file --batch-check=found || echo found; } | grep -qx found; then
        (run status)
    fi
} >/dev/null 2>&1

# A branch that is not checked out has moved. The hook reports the first five of a git process, so the rest are looked at when that ends.
on_other_branch() {
    show_edited_files
    [ -n "$hidden" ] || return 0
    if read -r git_pid count <"$store/hook.refs" && [ "$count" = 5 ]; then
        (
            while [ $((count += 1)) -lt 600 ] && kill -0 "$git_pid"; do sleep 1; done
            show_files_of_branches
        ) </dev/null >/dev/null 2>&1 3>&- 4>&- 5>&- 6>&- 7>&- 8>&- 9>&- &
    else
        show_files_of_branches
    fi
}

on_push() {
    tell_of_hold
    ask_for push
    wake_and_end
}

# Whether the settings are those of the files, and are older than a file of the store.
# shellcheck disable=SC3013
settings_predate() {
    [ -z "${GIT_CONFIG_PARAMETERS:-}${GIT_CONFIG_COUNT:-}" ] && [ "$store/$1" -nt "$store/../config" ] &&
        [ ! "${HOME:-}/.gitconfig" -nt "$store/$1" ]
}

# Starting git to read the settings is most of what a commit pays. A running worker reads them itself, so that is spared, unless this is
# a pull or a merge, or the settings have changed since it started and since they were last read here.
worker_will_do() {
    [ -z "${GIT_REFLOG_ACTION:-}" ] && [ -S "$store/worker.sock" ] &&
        { settings_predate worker.pid || settings_predate hook.settings; }
}

# Asking the socket takes two processes, which is a tenth of a commit's time. So it is left out while this store's worker seems to be
# there and has taken all earlier commits. If that is wrong, this commit waits in the queue, and the next one asks.
# shellcheck disable=SC3013
worker_keeps_up() {
    set -- "$store"/queue/*.moved
    [ $# -le 1 ] && [ -S "$store/worker.sock" ] && read -r pid <"$store/worker.pid" && kill -0 "$pid" &&
        read -r served <"$store/worker.path" && [ "$served" -ef "$store" ]
} 2>/dev/null

# HEAD has moved to the commit $1. The worker decides whether that commit is new, and the user's.
on_move() {
    show_edited_files
    background=true share=false
    if ! worker_will_do; then
        read_settings
        [ "$background${GIT_CONFIG_PARAMETERS:-}${GIT_CONFIG_COUNT:-}" != true ] || echo 2>/dev/null >"$store/hook.settings"
    fi
    case $share.${GIT_REFLOG_ACTION:-} in
        true.pull* | true.merge*) ask_for sync ;;
    esac
    printf '%s\n' "commit=$1" "ref=$branch" "worktree=$PWD" @VARIABLES@ end \
        2>/dev/null >"$store/queue/$1.$$.moved" ||
        printf 'rekal: cannot write to %s: is it full or read-only? The next capture catches up.\n' "$store" >&2
    if [ "$background" = false ]; then
        case $(git log -g -1 --no-show-signature --format=%gs HEAD -- 2>/dev/null) in
            # Nobody expects these to wait.
            checkout:* | reset:*) exit 0 ;;
        esac
        run watch --once
    fi
    if [ -s "$store/failure" ] && read -r failure <"$store/failure"; then
        printf 'rekal: the last capture failed: %s\n' "$failure" >&2
    fi
    tell_of_hold
    worker_keeps_up || wake_and_end
    exit 0
}

# The first ref of a transaction: its old value, its new one, and its name.
on_ref_update() {
    case $2 in
        ref:*) return ;;
        *[!0]*) ;;
        *) return ;;
    esac
    case $3 in
        refs/remotes/*)
            on_other_branch
            # A push or a fetch has gone through. With no reflog to tell which, it counts as a push.
            [ -z "${GIT_REFLOG_ACTION:-}" ] && read_settings && [ "$share" = true ] || return
            case $(git log -g -1 --no-show-signature --format=%gs "$3" -- 2>/dev/null) in
                '' | 'update by push') on_push ;;
            esac
            ;;
        ORIG_HEAD)
            is_in_work_tree || return
            # 'git worktree add' keeps the worktree locked while it fills it by a reset.
            [ -z "${GIT_WORK_TREE:-}" ] || [ ! -f "${GIT_DIR:-}/locked" ] || on_new_worktree
            # A merge sets this ref before it touches any file.
            show_edited_files
            ;;
        *)
            [ "$1" != "$2" ] && is_in_work_tree || return
            read_branch
            case $3 in
                HEAD | "$branch") on_move "$2" ;;
                refs/heads/*) on_other_branch ;;
            esac
            ;;
    esac
}

case $1 in
    post-ref-update)
        # A ref's name has no space and no wildcard.
        # shellcheck disable=SC2086
        on_ref_update $2
        ;;
    # The next three are for lines that were added to those hooks by hand.
    post-commit | post-merge)
        read_branch
        commit=$(git rev-parse -q --verify HEAD) && on_move "$commit"
        ;;
    post-checkout)
        case $2 in
            *[!0]*) ;;
            *) on_new_worktree ;;
        esac
        ;;
    pre-push)
        read_settings
        [ "$share" = false ] || on_push
        ;;
    wake) wake_and_end ;;
    # An agent's hook, with its event on stdin.
    hook) ! find_launcher || exec "$launcher" "$@" ;;
    mcp)
        # Someone who edits an agent's settings starts the agent next.
        show_edited_files </dev/null >/dev/null 2>&1 &
        find_launcher && exec "$launcher" "$@"
        echo "rekal: the program is gone. Install it, and run 'rekal init'." >&2
        exit 2
        ;;
esac
exit 0
