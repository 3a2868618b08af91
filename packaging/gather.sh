#!/bin/sh
# Usage: gather.sh ENVIRONMENT BUILD_FOLDER ROOT
# Makes ROOT an installation that stands alone: Vernier, every library that it loads from the conda
# environment, a software GPU, PROJ's database, and all their licences. The archive and the wheel
# are both made from it.
set -eu

env=$1
build=$2
root=$3
rm -rf "$root"
"$env/bin/cmake" --install "$build" --prefix "$root" --strip >/dev/null

[ -e "$root/share/vernier/viewer.html" ] || echo "There is no page for share: make web builds one." >&2

# The Vulkan loader, its driver and SDL's X11 libraries are opened at run time, so ldd misses them.
opened=$(for stem in vulkan.so.1 vulkan_lvp.so X11.so.6 Xext.so.6 Xcursor.so.1 Xi.so.6 Xfixes.so.3 Xrandr.so.2; do
    echo "$env/lib/lib$stem"
done)
libraries=$(
    echo "$opened"
    { echo "$opened"; find "$root/bin" "$root/lib" -maxdepth 1 -type f; } |
        LD_LIBRARY_PATH="$env/lib" xargs -d '\n' ldd | sed -n "s|.* => \($env/.*\) (0x.*|\1|p"
)

# Copies the licence of the package that holds a file of the environment.
credit() {
    record=$(grep -lF "\"$(realpath --relative-to "$env" "$1")\"" "$env"/conda-meta/*.json | head -n 1)
    folder=$root/share/licenses/$(basename "$record" .json)
    package=$(sed -n 's/.*"extracted_package_dir": "\(.*\)".*/\1/p' "$record")
    mkdir -p "$folder"
    sed -n 's/.*"license": "\(.*\)".*/\1/p' "$record" >"$folder/SPDX"
    [ ! -d "$package/info/licenses" ] || cp -R "$package/info/licenses/." "$folder"
}

# Conda writes the environment's path into libraries, which then look there for drivers and settings.
# On another machine anyone might own that folder, so a path of the same length takes its place.
forget_environment() {
    grep -qF "$env" "$1" || return 0
    case $1 in
    */libX11.*) instead=/usr ;; # for the desktop's own locales
    *) instead=/nonexistent ;;
    esac
    padded=$(printf '%s' "$instead$(printf '%s' "$env" | LC_ALL=C tr -c / /)" | head -c "$(printf '%s' "$env" | wc -c)")
    LC_ALL=C sed -i "s|$(printf '%s' "$env" | sed 's/[][\.*^$|]/\\&/g')|$padded|g" "$1"
}

echo "$libraries" | while read -r library; do
    copy=$root/lib/${library##*/}
    [ -e "$copy" ] && continue
    cp -L "$library" "$copy"
    forget_environment "$copy"
    credit "$library"
done
strip --strip-unneeded "$root/lib/libstdc++.so.6" "$root"/lib/libLLVM.so.*
# These are compiled in, so ldd misses them too.
credit "$env/fonts/OpenSans-SemiBold.ttf"
credit "$env/lib/libdraco.a"
# These packages keep their texts elsewhere.
credit "$env/lib/libfreetype.so"
cp -RL "$env/share/licenses/." "$root/share/licenses"
mkdir -p "$root/share/proj"
cp "$env/share/proj/proj.db" "$env/share/proj/proj.ini" "$root/share/proj"
sed 's|"library_path": .*"|"library_path": "../../lib/libvulkan_lvp.so"|' \
    "$env/share/vulkan/icd.d/lvp_icd.$(uname -m).json" >"$root/share/vernier/lavapipe.json"
# shellcheck disable=SC2016
find "$root/bin" "$root/lib" -type f \( -name 'vernier' -o -name 'vernier-view' -o -name 'libvernier*' \) \
    -exec "$env/bin/patchelf" --force-rpath --set-rpath '$ORIGIN/../lib' {} +
