#!/usr/bin/env bash
# Holds our LIME weights to those of the real `lime` package. Arguments go to bench/lime/agreement.py.
set -euo pipefail

venv=.cache/lime
[ -d "$venv" ] || python3 -m venv "$venv"
"$venv/bin/pip" install -q -r bench/lime/requirements.txt

work=$(mktemp -d)
trap 'kill $(jobs -p) 2>/dev/null || true; wait; rm -rf "$work"' EXIT

node dist/cli/main.js serve --port 0 --workers 1 --store "$work/store" >"$work/log" &
until url=$(grep -s -m1 -o 'http://127[0-9.:]*' "$work/log"); do
  kill -0 $!
  sleep 0.2
done

"$venv/bin/python" bench/lime/agreement.py "$url" "$@"
