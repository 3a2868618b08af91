#!/bin/sh
# Usage: archive.sh ENVIRONMENT BUILD_FOLDER
# Writes BUILD_FOLDER/vernier-VERSION-linux-MACHINE.tar.gz, which runs wherever it is unpacked.
set -eu

env=$1
build=$2
name=$("$build/vernier" --version | tr ' ' -)-linux-$(uname -m)
"$(dirname "$0")/gather.sh" "$env" "$build" "$build/archive/$name"
tar -C "$build/archive" --owner 0 --group 0 -cf - "$name" | gzip -3 >"$build/$name.tar.gz"
rm -rf "$build/archive"
echo "$build/$name.tar.gz"
