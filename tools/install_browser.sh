#!/bin/sh
# Installs Debian's Chromium, unless the browser tests would find one.
set -eu

for browser in "${CHROMIUM:-}" chromium chromium-browser google-chrome; do
    if [ -n "$browser" ] && command -v "$browser" > /dev/null; then exit 0; fi
done
if ! command -v apt-get > /dev/null; then
    echo "There is no Chromium on PATH: install it, or set CHROMIUM to its path." >&2
    exit 1
fi
sudo=$([ "$(id -u)" = 0 ] || echo sudo)
$sudo apt-get update -qq
$sudo env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq -o DPkg::Lock::Timeout=600 --no-install-recommends chromium fonts-dejavu-core
