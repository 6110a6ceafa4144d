#!/bin/sh
# Written by 'rekal init --global'. The agents' user-level settings call it in every folder, with 'hook' or 'mcp'.
# Where rekal is set up, it hands over to the repository's own script.

launcher=@LAUNCHER@

# Sets $script, or fails if rekal is not set up here.
find_script() {
    git_dir=$(git rev-parse --absolute-git-dir) || return
    # The shell drops a line break at the end of a path, which would then name another folder.
    [ "$(pwd -P | wc -l)" -eq 1 ] || return
    # A clone can bring a folder that looks like a bare repository, with any script in it. git takes that for one only from within.
    case $(pwd -P)/ in
        "$git_dir"/*) return 1 ;;
    esac
    script=$(git rev-parse --git-common-dir)/rekal/hook
    [ -f "$script" ]
} 2>/dev/null

if find_script; then
    exec sh "$script" "$@"
fi

if [ "$1" = mcp ]; then
    # An agent reports a server that ends as broken, and would do so in most folders.
    if [ -x "$launcher" ] || launcher=$(command -v rekal); then
        exec "$launcher" mcp --not-set-up
    fi
    echo "rekal: the program is gone. Install it, and run 'rekal init'." >&2
    exit 2
fi

# The event is read, so that the agent does not write it to a closed pipe.
[ -t 0 ] || cat >/dev/null
