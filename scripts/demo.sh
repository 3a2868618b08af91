#!/bin/sh
# Usage: demo.sh BUILD_FOLDER
# Generates a site at national-grid coordinates and draws it.
set -eu

site=$1/demo
mkdir -p "$site"
"$1/demo-site" "$site"
set -x
"$1/vernier" render "$site/ground.xml" "$site/road.xml" "$site/scan.laz" --shadows -o "$site/site.png"
