#!/usr/bin/env bash
# Uses the playground in Debian's Chromium. With --screenshot, it takes docs/playground.png anew instead.
set -euo pipefail

if ! command -v chromium >/dev/null; then
  apt-get update -qq
  apt-get install -y -qq --no-install-recommends chromium fonts-inter >/dev/null
fi

if [ "${1:-}" = --screenshot ]; then
  source .ci/lib/serve.sh
  serve node dist/cli/main.js serve
  node test/web/screenshot.js "$url" docs/playground.png
else
  npm test --ignore-scripts -- --runInBand --testMatch '**/test/web/*.browser.ts'
fi
