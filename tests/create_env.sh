#!/bin/sh
# scripts/create-env.sh, with mock package managers and a mock release in a local folder.
set -eu

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/bin" "$work/release"
for tool in chmod curl dirname mkdir mv rm sha256sum uname; do
    ln -s "$(command -v $tool)" "$work/bin/"
done
# shellcheck disable=SC2016
printf '#!/bin/sh\necho "${0##*/} $*" >"%s/called"\n' "$work" >"$work/mock"
chmod +x "$work/mock"

create() {
    rm -rf "$work/deps" "$work/called"
    PATH=$work/bin MICROMAMBA_RELEASE_URL=file://$work/release scripts/create-env.sh spec.yml "$work/deps/env"
}
publish() {
    for platform in linux-64 linux-aarch64; do
        cp "$work/mock" "$work/release/micromamba-$platform"
        echo "$1" >"$work/release/micromamba-$platform.sha256"
    done
}

publish "$(sha256sum <"$work/mock" | cut -d' ' -f1)"
create
grep -q "^micromamba create .*--file spec.yml --prefix $work/deps/env" "$work/called"

publish "$(echo other | sha256sum | cut -d' ' -f1)"
if create 2>"$work/message"; then
    echo "a wrong checksum was accepted"
    exit 1
fi
grep -q "does not match its published checksum" "$work/message"
[ ! -e "$work/called" ]
[ -z "$(ls "$work/deps")" ]

for manager in conda mamba micromamba; do
    cp "$work/mock" "$work/bin/$manager"
    create
    grep -q "^$manager .*create " "$work/called"
done
