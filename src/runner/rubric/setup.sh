#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the image in which submissions are graded.
set -euo pipefail
cd "$(dirname "$0")"

packages=(@PACKAGES@)
for tool in g++:g++ make:make python3:python3 javac:default-jdk-headless; do
  command -v "${tool%:*}" >/dev/null || packages+=("${tool#*:}")
done
if [ "${#packages[@]}" != 0 ]; then
  apt-get update
  DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "${packages[@]}"
fi

# An executable that cannot run here fails the build, and not each student's hand-in.
chmod +x testgame
./testgame --version
