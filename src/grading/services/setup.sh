#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the image in which submissions are graded.
set -euo pipefail
cd "$(dirname "$0")"

python=@PYTHON@
# Gradescope's images are Ubuntu, which has apt, or Fedora and Rocky, which have dnf.
if command -v apt-get >/dev/null; then
  tools=(g++:g++ make:make python3:python3 javac:default-jdk-headless)
  venv_package=${python##*/}-venv
  install() { apt-get update && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "$@"; }
else
  tools=(g++:gcc-c++ make:make python3:python3 javac:java-devel)
  venv_package=${python##*/}
  install() { dnf install -y "$@"; }
fi

packages=(@PACKAGES@)
for tool in "${tools[@]}"; do
  command -v "${tool%:*}" >/dev/null || packages+=("${tool#*:}")
done
if [ "$python" != python3 ] && ! command -v "$python" >/dev/null; then
  packages+=("${python##*/}")
fi
if @NEEDS_VENV@ && ! "$python" -c 'import ensurepip' 2>/dev/null; then
  packages+=("$venv_package")
fi
if [ "${#packages[@]}" != 0 ]; then
  install "${packages[@]}"
fi

# This installs the game's requirements and plays a game. What cannot run here then fails the
# image's build, and not each student's hand-in.
chmod +x testgame
XDG_CACHE_HOME=$PWD/cache ./testgame gradescope --rubric staff/.rubric.toml --prove
