#!/bin/sh
# Installs rekal from an archive, or builds it from this checkout first.
set -eu

usage() {
    cat <<'USAGE'
usage: ./install.sh [--prefix DIR] [--demo] [--no-model] [ARCHIVE [--sha256 SUM]]
       ./install.sh [--prefix DIR] --uninstall

  ARCHIVE        a file or URL of rekal-VERSION-PLATFORM.tar.gz (default: build this checkout)
  --sha256 SUM   its checksum, or a file that has it (default: ARCHIVE.sha256)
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

prefix=${HOME:-}/.local demo=false model=true uninstall=false archive='' sum=''
while [ $# -gt 0 ]; do
    case $1 in
        --prefix)
            [ $# -gt 1 ] || fail "--prefix needs a folder."
            prefix=$2
            shift
            ;;
        --prefix=*) prefix=${1#*=} ;;
        --sha256)
            [ $# -gt 1 ] || fail "--sha256 needs a checksum."
            sum=$2
            shift
            ;;
        --sha256=*) sum=${1#*=} ;;
        --demo) demo=true ;;
        --no-model) model=false ;;
        --uninstall) uninstall=true ;;
        -h | --help) usage && exit 0 ;;
        -* | '') fail "unknown option '$1'. See ./install.sh --help." ;;
        *)
            [ -z "$archive" ] || fail "name one archive, not also '$1'."
            archive=$1
            ;;
    esac
    shift
done
[ -n "$archive" ] || [ -z "$sum" ] || fail "--sha256 needs an archive to check."
case $prefix in
    '') fail "--prefix needs a folder." ;;
    /*) ;;
    [~]/*) prefix=$HOME/${prefix#??} ;;
    *) prefix=$PWD/$prefix ;;
esac
prefix=${prefix%/}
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

# Each version has a folder of its own and the link moves in one step, so a running command keeps its files.
version=$(mktemp -d "$versions/$(date +%Y%m%d)-XXXXXX")
trap 'rm -rf "$version" "$version.part"' EXIT
trap 'exit 2' HUP INT TERM

obtain() {
    case $1 in
        http://* | https://* | file://*)
            command -v curl >/dev/null || fail "downloading needs curl. Install it, or download the archive yourself."
            # A download that stalls for a minute counts as cut.
            curl --fail --location --silent --show-error --globoff --speed-limit 1 --speed-time 60 --output "$2" "$1"
            ;;
        *) cat -- "$1" >"$2" ;;
    esac
}

unpack() {
    mkdir "$version.part"
    download=$version.part/archive
    obtain "$archive" "$download" || fail "cannot get all of $archive. Nothing was changed."
    if [ -z "$sum" ] || [ -f "$sum" ]; then
        case $archive in
            http*://*[?]*) beside="${archive%%[?]*}.sha256?${archive#*[?]}" ;;
            *) beside=$archive.sha256 ;;
        esac
        obtain "${sum:-$beside}" "$download.sha256" ||
            fail "cannot get $beside. Put it there, or give the checksum with --sha256."
        # NULs are those of a file that was saved as UTF-16.
        sum=$(LC_ALL=C tr -d '\000' <"$download.sha256")
    fi
    printf '%s\n' "$sum" | LC_ALL=C grep -Eq '[0-9A-Fa-f]{64}' ||
        fail "that is no SHA-256 checksum, which has 64 hexadecimal digits. Give one with --sha256."
    actual=$({ sha256sum || shasum -a 256; } <"$download" 2>/dev/null) || fail "checking the archive needs sha256sum or shasum."
    printf '%s\n' "$sum" | LC_ALL=C grep -qi "${actual%% *}" ||
        fail "$archive does not match its checksum: it is damaged, cut short or another file. Nothing was changed."
    tar -xzf "$download" -C "$version" --strip-components 1 --no-same-owner || fail "cannot unpack $archive. Nothing was changed."
    [ -f "$version/bin/rekal" ] || fail "$archive is not an archive of rekal's program. Nothing was changed."
    rm -rf "$version.part"
}

build() {
    [ -f "$checkout/scripts/find-jdk" ] || fail "name an archive to install. See ./install.sh --help."

    JAVA_HOME=$(sh "$checkout/scripts/find-jdk") || exit 2
    export JAVA_HOME
    command -v mvn >/dev/null ||
        fail "building rekal needs Maven 3.8 or newer: 'brew install maven' or 'sudo apt install maven'."
    echo "Building rekal. The first time, Maven downloads about 250 MB."
    log=$(mktemp)
    if ! (cd "$checkout" && mvn --batch-mode --quiet clean package -pl dist -am -Dmaven.test.skip=true) >"$log" 2>&1; then
        tail -n 20 "$log" >&2
        fail "the build failed. Its whole log is in $log."
    fi
    rm -f "$log"
}

if [ -n "$archive" ]; then
    unpack
else
    # REKAL_IMAGE names a program that is already built.
    [ -n "${REKAL_IMAGE:-}" ] || build
    cp -Rp "${REKAL_IMAGE:-$checkout/dist/target/rekal}/." "$version"
fi
chmod 755 "$version"
"$version/bin/rekal" version >/dev/null </dev/null ||
    fail "this build of rekal does not start here, on $(uname -sm). Nothing was changed."

previous=$(readlink "$command" || true)
ln -sf "$version/bin/rekal" "$command.new"
trap - EXIT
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
