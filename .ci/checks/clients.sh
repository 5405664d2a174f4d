#!/usr/bin/env bash
# Holds the live service to openapi.yaml from outside: with a generated Python client, and with Schemathesis.
set -euo pipefail

root=$PWD
venv=$root/.cache/clients
[ -d "$venv" ] || python3 -m venv "$venv"
export PATH=$venv/bin:$PATH
pip install -q openapi-python-client==0.29.1 schemathesis==4.32.5

work=$(mktemp -d)
trap 'kill $(jobs -p) 2>/dev/null || true; wait; rm -rf "$work"' EXIT
cd "$work"

export PRIORLENS_ADMIN_TOKEN=admin-$RANDOM
PRIORLENS_API_KEYS=key-$RANDOM node "$root/dist/cli/main.js" serve --port 0 --workers 1 >log &
until url=$(grep -m1 -o 'http://127[0-9.:]*' log); do
  kill -0 $!
  sleep 0.2
done

openapi-python-client generate --path "$root/openapi.yaml" --meta none --output-path priorlens_client --fail-on-warning
PYTHONPATH=. python "$root/test/client/python/generated_client.py" "$url" "$root/models/sentiment.onnx"

# Its report ends like a pytest run of no tests, so it is shown only on failure.
schemathesis --config-file "$root/test/client/python/schemathesis.toml" run "$root/openapi.yaml" --url "$url" \
  --header "Authorization: Bearer $PRIORLENS_ADMIN_TOKEN" --checks all --max-examples 30 --seed 1 >report ||
  { cat report; exit 1; }
grep 'generated, ' report
