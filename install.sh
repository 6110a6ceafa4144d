#!/bin/sh
# Builds rekal from this checkout and installs it.
set -eu

usage() {
    cat <<'USAGE'
usage: ./install.sh [--prefix DIR] [--demo] [--no-model]
       ./install.sh [--prefix DIR] --uninstall

  --prefix DIR   install DIR/bin/rekal and DIR/lib/rekal (default: ~/.local)
  --demo         run 'rekal demo' afterwards
  --no-model     do not download the embedding model
  --uninstall    remove rekal; ledgers and the model stay, and hooks do nothing
USAGE
}

fail() {
    printf 'install.sh: %s\n' "$1" >&2
    exit 2
}

prefix=${HOME:-}/.local demo=false model=true uninstall=false
while [ $# -gt 0 ]; do
    case $1 in
        --prefix)
            [ $# -gt 1 ] || fail "--prefix needs a folder."
            prefix=$2
            shift
            ;;
        --prefix=*) prefix=${1#*=} ;;
        --demo) demo=true ;;
        --no-model) model=false ;;
        --uninstall) uninstall=true ;;
        -h | --help) usage && exit 0 ;;
        *) fail "unknown option '$1'. See ./install.sh --help." ;;
    esac
    shift
done
case $prefix in
    '') fail "--prefix needs a folder." ;;
    /*) ;;
    [~]/*) prefix=$HOME/${prefix#??} ;;
    *) prefix=$PWD/$prefix ;;
esac
command=$prefix/bin/rekal
versions=$prefix/lib/rekal
checkout=$(CDPATH='' cd "$(dirname "$0")" && pwd)

is_ours() {
    case $(readlink "$command" || true) in
        ../lib/rekal/*/bin/rekal | */lib/rekal/*/bin/rekal) ;;
        *) return 1 ;;
    esac
}

if $uninstall; then
    if ! is_ours && [ ! -d "$versions" ]; then
        echo "rekal is not installed in $prefix."
        exit 0
    fi
    ! is_ours || rm "$command"
    rm -rf "$versions"
    echo "Removed rekal from $prefix. Each repository's ledger is still in its .git/rekal folder."
    exit 0
fi

if { [ -e "$command" ] || [ -L "$command" ]; } && ! is_ours; then
    fail "$command is another program. Move it away, or choose another --prefix."
fi
command -v git >/dev/null || fail "rekal needs git 2.31 or newer. Install it first."
mkdir -p "$prefix/bin" "$versions" || fail "cannot write to $prefix. Choose another --prefix."
versions=$(cd -P "$versions" && pwd)

# REKAL_IMAGE names a program that is already built, such as an unpacked archive.
image=${REKAL_IMAGE:-}
if [ -z "$image" ]; then
    JAVA_HOME=$(sh "$checkout/scripts/find-jdk") || exit 2
    export JAVA_HOME
    command -v mvn >/dev/null ||
        fail "building rekal needs Maven 3.8 or newer: 'brew install maven' or 'sudo apt install maven'."
    echo "Building rekal. The first time, Maven downloads about 250 MB."
    log=$(mktemp)
    if ! (cd "$checkout" && mvn --batch-mode --quiet clean package -pl dist -am \
        -Dmaven.test.skip=true -Drekal.archive=false) >"$log" 2>&1; then
        tail -n 20 "$log" >&2
        fail "the build failed. Its whole log is in $log."
    fi
    rm -f "$log"
    image=$checkout/dist/target/rekal
fi

# Each version has a folder of its own and the link moves in one step, so a running command keeps its files.
version=$(mktemp -d "$versions/$(date +%Y%m%d)-XXXXXX")
chmod 755 "$version"
cp -Rp "$image/." "$version"
"$version/bin/rekal" version >/dev/null || fail "the program that was built does not start."
previous=$(readlink "$command" || true)
ln -sf "$version/bin/rekal" "$command.new"
mv -f "$command.new" "$command"

processes=$(ps -Aww -o args= 2>/dev/null || cat /proc/[0-9]*/cmdline 2>/dev/null | tr '\0' ' ')
for old in "$versions"/*; do
    # The previous version stays until the next upgrade: a command may be starting from it right now.
    case "$version/ $previous $processes" in
        *"$old/"*) ;;
        *) rm -rf "$old" ;;
    esac
done
echo "Installed $command."

if $model && ! (cd / && "$command" model download >/dev/null); then
    echo "Search works by keyword until 'rekal model download' succeeds." >&2
fi
if $demo; then
    echo
    "$command" demo
fi
case :$PATH: in
    *":$prefix/bin:"*) ;;
    *) printf "\n%s is not on your PATH. Add this to your shell's profile:\n  export PATH=\"%s:\$PATH\"\n" \
        "$prefix/bin" "$prefix/bin" ;;
esac
$demo || echo "Next: run 'rekal init' in a repository, or 'rekal demo' anywhere."
