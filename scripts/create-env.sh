#!/bin/sh
# Usage: create-env.sh ENVIRONMENT.yml|PACKAGES.txt PREFIX
# Creates a conda-forge environment with whichever package manager is installed. With none, it
# fetches micromamba from its makers' release into PREFIX's parent folder.
set -eu

spec=$1
prefix=$2
deps=$(dirname "$prefix")
release=${MICROMAMBA_RELEASE_URL:-https://github.com/mamba-org/micromamba-releases/releases/download/2.4.0-1}

fail() {
    echo "create-env: $*" >&2
    exit 1
}

fetch_micromamba() {
    case "$(uname -s)-$(uname -m)" in
    Linux-x86_64) asset=micromamba-linux-64 ;;
    Linux-aarch64) asset=micromamba-linux-aarch64 ;;
    *) fail "install micromamba, mamba or conda first: no download is set up for $(uname -sm)" ;;
    esac
    echo "create-env: fetching $release/$asset" >&2
    published=$(curl -fsSL "$release/$asset.sha256") || fail "cannot fetch $release/$asset.sha256"
    curl -fsSL -o "$1.part" "$release/$asset" || fail "cannot fetch $release/$asset"
    actual=$(sha256sum <"$1.part")
    if [ "${actual%% *}" != "${published%%[!0-9a-f]*}" ]; then
        rm -f "$1.part"
        fail "$asset does not match its published checksum"
    fi
    chmod +x "$1.part"
    mv "$1.part" "$1"
}

mkdir -p "$deps"
manager=$(command -v micromamba || command -v mamba || command -v conda || echo "$deps/micromamba")
[ -x "$manager" ] || fetch_micromamba "$manager"

rm -rf "$prefix"
case "$spec:$manager" in
*.txt:*) "$manager" create --yes --quiet --no-deps --override-channels --channel conda-forge --file "$spec" --prefix "$prefix" ;;
*/micromamba) "$manager" create --yes --quiet --file "$spec" --prefix "$prefix" ;;
*) CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true "$manager" env create --quiet --file "$spec" --prefix "$prefix" ;;
esac
