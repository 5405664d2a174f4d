#!/usr/bin/env bash
# Calls the Perspective routes, on the shipped model, with Google's own Python client.
set -euo pipefail
source .ci/lib/serve.sh

venv=.cache/perspective
[ -d "$venv" ] || python3 -m venv "$venv"
"$venv/bin/pip" install -q --disable-pip-version-check google-api-python-client==2.204.1

export PRIORLENS_API_KEYS=key-$RANDOM
serve node dist/cli/main.js serve --feedback
"$venv/bin/python" test/service/compat/python/google_client.py "$url" "$PRIORLENS_API_KEYS"
