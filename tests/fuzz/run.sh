#!/bin/sh
# Usage: run.sh BUILD SECONDS [KIND...]
# Fuzzes each parser for that long. Findings and the growing corpus stay in BUILD/KIND.
set -eu

root=$(cd "$(dirname "$0")/../.." && pwd)
build=$(cd "$1" && pwd)
seconds=$2
data=${VERNIER_DATA:-$root/../shared/data}
shift 2
[ -x "$build/fuzz" ] || { echo "there is no $build/fuzz" >&2; exit 2; }
[ $# -gt 0 ] || set -- landxml las e57 ifc gltf obj ply xyz ptx grid geotiff dxf packed scene partial pairs image world mtl horizons dsk daf kernel tle omm oem stars corners
found=0

public_seeds() {
    case $1 in
    landxml) find "$data/landxml" -type f ;;
    las) find "$data/las" -type f ;;
    e57) find "$data/e57" -name '*.e57' -size -34k ;;
    ifc) find "$data/ifc" -name '*.ifc*' -size -34k ;;
    geotiff) find "$data/raster" -name '*.tif' -size -34k ;;
    dxf) find "$data/dxf" -name '*.dxf' -size -34k ;;
    gltf) find "$data/gltf" -name '*.gl*' ;;
    image) find "$data/../faults" -name '*.png' -o -name '*.jpg' ;;
    omm | oem | tle) find "$data/sky/missions" -name "*$1*" ;;
    obj | ply | xyz) find "$data/mesh" -name "*.$1" ;;
    esac
}

for kind; do
    mkdir -p "$build/$kind/corpus"
    cd "$build/$kind"
    find "$root/tests/fuzz/seeds" -name "$kind.*" -exec cp {} corpus \;
    [ ! -d "$data" ] || public_seeds "$kind" | xargs -r -I {} cp -n --no-preserve=mode {} corpus
    [ "$kind" != kernel ] || cp "$root"/tests/fuzz/seeds/daf.* "$root"/tests/fuzz/seeds/kernel.* "$root/tests/fuzz/seeds/dsk.bds" .
    [ "$kind" != las ] || (cd corpus && ASAN_OPTIONS=detect_leaks=0 "$build/laz_seeds")
    # Libraries may reserve what they never touch. The target caps Vernier's own blocks.
    FUZZ_SEEDS=$root/tests/fuzz/seeds FUZZ_KIND=$kind "$build/fuzz" -max_total_time="$seconds" -max_len=34000 -timeout=20 \
        -entropic_scale_per_exec_time=1 -malloc_limit_mb=40000 -fork=1 -ignore_crashes=1 corpus || true
    [ -z "$(find . -name 'crash-*' -o -name 'leak-*' -o -name 'oom-*' -o -name 'timeout-*')" ] || found=1
done
exit $found
