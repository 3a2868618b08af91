#!/bin/sh
# Usage: package.sh ENVIRONMENT BUILD_FOLDER
# Uses the archive as a user would, and builds the examples by find_package, pkg-config and FetchContent.
set -eu

env=$1
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
"$2/demo-site" "$work"
tar -C "$work" -xf "$2"/vernier-*.tar.gz
web_viewer=$PWD/web/dist/viewer/index.html
mv "$work"/vernier-* "$work/unpacked"
git init --quiet "$work/upstream"
git ls-files --cached --others --exclude-standard | tar -cf - --ignore-failed-read -T - | tar -C "$work/upstream" -xf -
cd "$work"
git -C upstream add --all
git -C upstream -c user.name=test -c user.email=test@localhost commit --quiet --message Snapshot

env -i LD_DEBUG=libs unpacked/bin/vernier render ground.xml scan.laz solar-system --software -o site.png 2>loading
test -s site.png
grep -q "unpacked/.*libvulkan_lvp" loading
grep -q "reprojected from EPSG" loading
if grep -F "$env" loading || grep -rlF "$env" unpacked; then
    echo "the archive does not stand alone"
    exit 1
fi
env -i unpacked/bin/vernier volume ground.xml road.xml --report volumes.pdf >volumes
grep -q "^fill: [1-9]" volumes
test "$(head -c 4 volumes.pdf)" = %PDF
if [ -e "$web_viewer" ]; then
    env -i unpacked/bin/vernier share ground.xml -o site.html
    grep -q 'id="vernier-share"' site.html
    test -s unpacked/share/licenses/vernier-web/LICENSES.txt
else
    env -i unpacked/bin/vernier share ground.xml -o site.html 2>&1 | grep -q "make web"
fi
test -s unpacked/share/man/man1/vernier.1
test -s "$(echo unpacked/share/licenses/wgpu-native-*/SPDX)"
bash -c '. unpacked/share/bash-completion/completions/vernier
    COMP_WORDS=(vernier deviate --tol) COMP_CWORD=2; _vernier; [ "$COMPREPLY" = --tolerance ]'

examples=$work/unpacked/share/doc/vernier/examples
consume() {
    mkdir "$1"
    cat >"$1/CMakeLists.txt" <<EOF
cmake_minimum_required(VERSION 3.21)
project(consumer C)
$2
file(SIZE "\${vernier_WGSL}" helper_is_there)
add_executable(draw "$examples/file_to_png.c")
target_link_libraries(draw vernier::io vernier::render)
add_executable(job "$examples/job.c")
target_link_libraries(job vernier::workflow)
EOF
    "$env/bin/cmake" -S "$1" -B "$1/build" -G Ninja -DCMAKE_MAKE_PROGRAM="$env/bin/ninja" -DCMAKE_PREFIX_PATH="$3" >/dev/null
    "$env/bin/cmake" --build "$1/build" --target draw job >"$1/log" || { cat "$1/log"; exit 1; }
    VK_ADD_DRIVER_FILES=unpacked/share/vernier/lavapipe.json "$1/build/draw" ground.xml "$1.png"
    test -s "$1.png"
    "$1/build/job" volume input=ground.xml input=road.xml report="$1.pdf" | grep -q '"fill": [1-9]'
    test -s "$1.pdf"
}
consume found "find_package(vernier 0.1 REQUIRED)" "$work/unpacked"
consume fetched "include(FetchContent)
FetchContent_Declare(vernier GIT_REPOSITORY file://$work/upstream GIT_TAG $(git -C upstream rev-parse HEAD))
FetchContent_MakeAvailable(vernier)" "$env"

# shellcheck disable=SC2046
cc "$examples/deviation.c" $(PKG_CONFIG_PATH=unpacked/lib/pkgconfig pkg-config --cflags --libs vernier-io) \
    -Wl,-rpath,"$work/unpacked/lib" -o deviation
./deviation scan.laz ground.xml
# shellcheck disable=SC2046
cc "$examples/job.c" $(PKG_CONFIG_PATH=unpacked/lib/pkgconfig pkg-config --cflags --libs vernier-workflow) \
    -Wl,-rpath,"$work/unpacked/lib" -o job
./job volume input=ground.xml input=ground.xml | grep -q '"net": 0,'
echo "The archive and its consumers work."
