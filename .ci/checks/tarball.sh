#!/usr/bin/env bash
# Installs the packed package outside the checkout, then trains and serves with it.
# Given a git URL, it installs that instead.
set -euo pipefail
source .ci/lib/serve.sh

# Packing runs the build, which may print, so the tarball's name is not taken from the output.
[ $# -gt 0 ] || npm pack --silent --pack-destination "$work" >/dev/null
cd "$work"
echo '{ "private": true }' >package.json
ONNXRUNTIME_NODE_INSTALL=skip SCARF_ANALYTICS=false npm install --prefer-offline --no-audit --no-fund "${1:-$(ls "$work"/*.tgz)}"
priorlens=node_modules/.bin/priorlens

{
  echo text,spam
  for number in $(seq 100); do
    echo "buy $number cheap pills now,1"
    echo "see you at lunch on day $number,0"
  done
} >rows.csv
$priorlens train --data rows.csv --out spam.onnx

export PRIORLENS_ADMIN_TOKEN=admin-$RANDOM
serve $priorlens serve
$priorlens push spam.onnx --name spam --url "$url"
for path in '' docs assets/app.js assets/swagger-ui.js openapi.yaml; do curl -fsS -o /dev/null "$url/$path"; done

node --input-type=module - "$url" <<'JS'
import assert from 'node:assert';
import { loadModel } from 'priorlens';
import { createClient } from 'priorlens/client';
import { moderate } from 'priorlens/moderation';
import { train } from 'priorlens/trainer';

const client = createClient({ baseUrl: process.argv[2] });
for (const [name, text, label] of [
  ['toxicity', 'you are a worthless idiot', 'toxic'],
  ['sentiment', 'what a wonderful film', 'positive'],
  ['spam', 'buy cheap pills now', 'spam'],
]) {
  const { data } = await client.POST('/v1/models/{name}/explain', { params: { path: { name } }, body: { text } });
  assert(data.results[0].labels.includes(label), `${name} did not find ${label}`);
}
const [{ labels }] = await (await loadModel('spam.onnx')).predict(['see you at lunch']);
assert.deepEqual(labels, []);
const [{ decision }] = await moderate(await loadModel('toxicity'), ['you are a worthless idiot']);
assert.equal(decision, 'block');
assert.equal(typeof train, 'function');
console.log('The installed package trains and serves.');
JS
