#!/bin/sh
# Gradescope runs this once, as root, to build its image. No graphics library is installed.
set -eu
cd "$(dirname "$0")/streamlab"
chmod +x scripts/setup # not every unzip keeps the mode
scripts/setup install core gradescope
# Ubuntu 22.04's redis-py knows neither XAUTOCLAIM nor XPENDING's IDLE.
if ! /usr/bin/python3 -c 'import redis, sys; sys.exit(redis.VERSION < (4, 3))'; then
    scripts/setup install pip
    /usr/bin/python3 -m pip install 'redis==7.4.*'
fi
make HEADLESS=1 CI=
