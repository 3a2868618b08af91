#!/bin/sh
# A layer includes only the layers below it, clients only public headers, and only src/gpu WebGPU.
set -eu

status=0
allow() {
    if grep -rnE '^#include ["<](base|space|scene|sky|query|io|geo|gpu)/' "$1" | grep -vE "include [\"<]($2)/"; then
        echo "$1 may include only: $2"
        status=1
    fi
}
allow src/base 'base'
allow src/space 'base|space'
allow src/scene 'base|space|scene'
allow src/sky 'base|space|scene|sky'
allow src/query 'base|space|scene|sky|query'
allow src/geo 'base|space|geo'
allow src/io 'base|space|scene|sky|query|geo|io'
allow src/gpu 'base|space|scene|sky|query|gpu'
for client in app bench examples include tools; do
    allow $client 'none'
done
if grep -rlE '^#include <(webgpu|wgpu)\.h>' src app include | grep -vE '^(src/gpu|app/viewer)/'; then
    echo "only src/gpu and the viewer, which is a host, may include WebGPU"
    status=1
fi
exit $status
