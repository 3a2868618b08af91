#!/bin/sh
# Usage: demo.sh BUILD_FOLDER
# Generates a site at national-grid coordinates and draws it, and then a flight from there to the stars.
set -eu

site=$1/demo
mkdir -p "$site"
"$1/demo-site" "$site"
set -x
"$1/vernier" render "$site/ground.xml" "$site/road.xml" "$site/scan.laz" --shadows -o "$site/site.png"
cp "$(dirname "$0")/../tools/pull_back.json" "$site"
"$1/vernier" fly "$site/pull_back.json" --shadows --size 640x360 --sheet "$site/pull-back.png"
