#!/usr/bin/env bash
# Builds the Compose files and the Kubernetes manifests, and holds them to their schemas. It starts no container.
set -euo pipefail
source .ci/lib/serve.sh

tools=$PWD/.cache/deploy
[ -x "$tools/bin/kubectl" ] || micromamba create -q -y -p "$tools" -c conda-forge kubernetes-client docker-compose
venv=.cache/kubernetes-validate
[ -d "$venv" ] || python3 -m venv "$venv"
"$venv/bin/pip" install -q --disable-pip-version-check kubernetes-validate==1.37.0

"$tools/bin/docker-compose" -f deploy/compose.yaml config --quiet
"$tools/bin/docker-compose" -f deploy/compose.yaml -f deploy/compose.gpu.yaml config --quiet

for variant in base gpu; do
  "$tools/bin/kubectl" kustomize "deploy/kubernetes/$variant" >"$work/$variant.yaml"
  "$venv/bin/kubernetes-validate" --strict "$work/$variant.yaml"
done
grep -q 'image: .*:cuda$' "$work/gpu.yaml"

# The service would ignore a misspelt variable.
node dist/cli/main.js serve --help >"$work/help"
for variable in $(grep -rhoE 'PRIORLENS_\w+' Dockerfile deploy | sort -u); do
  grep -qw "$variable" "$work/help" || { echo "priorlens serve does not read $variable"; exit 1; }
done
