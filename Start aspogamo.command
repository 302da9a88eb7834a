#!/bin/sh
# Sets aspogamo up if that is needed, and opens the app.
cd "$(dirname "$0")" || exit
PATH="$PATH:/usr/local/bin:/opt/homebrew/bin"
for python in python3.13 python3.12 python3.11 python3; do
    command -v "$python" >/dev/null && "$python" -c "" 2>/dev/null && exec "$python" scripts/set_up.py --app
done
echo "aspogamo needs Python: install version 3.13 from https://www.python.org/downloads/ and start this again."
exit 1
