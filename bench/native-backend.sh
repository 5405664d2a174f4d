#!/usr/bin/env bash
# Builds @tensorflow/tfjs-node-gpu against conda-forge's CPU libtensorflow, for machines that cannot run the
# package's own download, and holds its gradients to the default backend's. Arguments go to `priorlens train`.
set -euo pipefail
cd "$(dirname "$0")/.."

library=${LIBTENSORFLOW:-$PWD/.cache/libtensorflow}
package=node_modules/@tensorflow/tfjs-node-gpu
[ -d "$library" ] || micromamba create -y -q -p "$library" -c conda-forge 'libtensorflow=2.19.1=cpu*'
if [ ! -d "$package/lib" ]; then
  npm install --no-save --ignore-scripts @tensorflow/tfjs-node-gpu@4.22
  mkdir -p "$package/deps"
  ln -sfn "$library/lib" "$library/include" "$package/deps/"
  (cd "$package" && npx node-pre-gyp install --build-from-source)
fi

export LD_PRELOAD=$library/lib/libstdc++.so.6
PRIORLENS_TEST_NATIVE=1 npm test -- test/trainer/backends
[ $# -eq 0 ] || node dist/cli/main.js train --backend native "$@"
