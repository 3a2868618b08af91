#!/bin/sh
# Usage: demo.sh BUILD_FOLDER
# Fills BUILD_FOLDER/demo with the files that the manual's examples run on, and draws some of them.
set -eu

build=$(cd "$1" && pwd)
mkdir -p "$build/demo"
cp -R "$(dirname "$0")/../tools/demo/." "$build/demo"
cp "$(dirname "$0")/../examples/cassini.json" "$build/demo"
cd "$build/demo"
PATH=$build:$PATH
demo-site .
demo-earthworks .
demo-office .
demo-mission .

set -x
vernier render ground.xml road.xml scan.laz --shadows -o site.png
vernier fly pull_back.json --shadows --size 640x360 --sheet pull-back.png
vernier render mission.json -o probe.png
vernier verify office.e57 --reference office.ifc --report office.html -o office.bcf
