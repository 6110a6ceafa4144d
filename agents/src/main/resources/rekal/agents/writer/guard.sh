#!/bin/sh
# Cleans up after the programs that rekal runs in the folder $1, also if rekal is killed: that closes this script's input.
# rekal sends a program's process id when it has started, and an empty line when it is over.

trap '' HUP INT TERM

# A stopped process cannot start another.
end_tree() {
    kill -s STOP "$1" || return
    for child in $(pgrep -P "$1"); do
        (end_tree "$child")
    done
    kill -s KILL "$1"
}

while read -r pid; do
    read -r _ || end_tree "$pid"
    # Its group also holds the processes whose parent has ended.
    kill -s KILL -- "-$pid"
done
rm -rf -- "$1"
