#!/bin/sh
# Gradescope runs this once, as root, to build its image. No graphics library is installed.
set -eu
cd "$(dirname "$0")/streamlab"
chmod +x scripts/setup # not every unzip keeps the mode
scripts/setup install core gradescope
make HEADLESS=1 CI=
