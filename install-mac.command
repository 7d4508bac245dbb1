#!/bin/sh
# Installs autopreasp on a Mac or on Linux, with or without Python: fetches uv, which then runs install.py.
cd "$(dirname "$0")" || exit 1
if [ ! -f locked.txt ]; then
    echo "Unpack the whole download first, and start the installer that is inside it."
    exit 1
fi
scratch=$(mktemp -d) || exit 1
trap 'rm -rf "$scratch"' EXIT

case $(uname -m) in
    arm64 | aarch64) processor=aarch64 ;;
    *) processor=$(uname -m) ;;
esac
system=unknown-linux-gnu
[ "$(uname)" = Darwin ] && system=apple-darwin
releases=${AUTOPREASP_UV_RELEASES:-https://github.com/astral-sh/uv/releases/download}
address=$releases/$(sed -n 's/^uv==//p' locked.txt)/uv-$processor-$system.tar.gz
if ! { curl -fsSL -o "$scratch/uv.tar.gz" "$address" && tar -xzf "$scratch/uv.tar.gz" -C "$scratch"; }; then
    echo "The installation failed: $address could not be downloaded. Check the internet connection, and try again."
    exit 1
fi
"$scratch/uv-$processor-$system/uv" run --no-project --isolated --python cpython-3.11 install.py
