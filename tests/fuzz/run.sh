#!/bin/sh
# Usage: run.sh BUILD SECONDS [KIND...]
# Fuzzes each parser for that long. Findings and the growing corpus stay in BUILD/KIND.
set -eu

root=$(cd "$(dirname "$0")/../.." && pwd)
build=$(cd "$1" && pwd)
seconds=$2
data=${VERNIER_DATA:-$root/../shared/data}
shift 2
[ $# -gt 0 ] || set -- landxml las gltf obj ply xyz scene partial mtl horizons stars
export LSAN_OPTIONS="suppressions=$root/tests/dependency_leaks.txt:print_suppressions=0"

public_seeds() {
    case $1 in
    landxml) find "$data/landxml" -type f ;;
    las) find "$data/las" -type f ;;
    gltf) find "$data/gltf" -name '*.gl*' ;;
    obj | ply | xyz) find "$data/mesh" -name "*.$1" ;;
    esac
}

for kind; do
    mkdir -p "$build/$kind/corpus"
    cd "$build/$kind"
    find "$root/tests/fuzz/seeds" -name "$kind.*" -exec cp {} corpus \;
    [ ! -d "$data" ] || public_seeds "$kind" | xargs -r -I {} cp -n --no-preserve=mode {} corpus
    FUZZ_KIND=$kind "$build/fuzz" -max_total_time="$seconds" -max_len=40000 -timeout=20 corpus
done
