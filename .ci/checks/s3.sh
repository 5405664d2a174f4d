#!/usr/bin/env bash
# Runs the store's test suite, with its two replicas, against a real S3 server: SeaweedFS from conda-forge.
set -euo pipefail

prefix=$PWD/.cache/seaweedfs
[ -x "$prefix/bin/weed" ] || micromamba create -q -y -p "$prefix" -c conda-forge seaweedfs

data=$(mktemp -d)
trap 'kill -9 $(jobs -p) 2>/dev/null || true; wait 2>/dev/null; rm -rf "$data"' EXIT

read -r -a ports < <(node -e '
  const servers = Array.from({ length: 8 }, () => require("net").createServer().listen(0, "127.0.0.1").unref());
  setTimeout(() => console.log(servers.map((server) => server.address().port).join(" ")), 100);')
export TEST_S3_PORT=${ports[6]} TEST_S3_SECRET=secret-$RANDOM
cat >"$data/s3.json" <<JSON
{ "identities": [{ "name": "test", "actions": ["Admin", "Read", "Write", "List"],
  "credentials": [{ "accessKey": "test", "secretKey": "$TEST_S3_SECRET" }] }] }
JSON

"$prefix/bin/weed" server -dir="$data" -ip=127.0.0.1 -ip.bind=127.0.0.1 -master.telemetry=false \
  -master.raftHashicorp -master.electionTimeout=1s -master.volumeSizeLimitMB=64 -volume.max=32 -volume.minFreeSpace=0 \
  -master.port="${ports[0]}" -master.port.grpc="${ports[1]}" -volume.port="${ports[2]}" -volume.port.grpc="${ports[3]}" \
  -filer.port="${ports[4]}" -filer.port.grpc="${ports[5]}" -filer.localSocket="$data/filer.sock" \
  -s3 -s3.port="$TEST_S3_PORT" -s3.port.grpc="${ports[7]}" -s3.port.iceberg=0 -s3.localSocket="$data/s3.sock" \
  -s3.config="$data/s3.json" >"$data/log" 2>&1 &

curl -sf -o /dev/null --retry 40 --retry-delay 1 --retry-all-errors -X PUT "http://127.0.0.1:$TEST_S3_PORT/models" \
  --aws-sigv4 aws:amz:us-east-1:s3 --user "test:$TEST_S3_SECRET" -H 'x-amz-content-sha256: UNSIGNED-PAYLOAD' ||
  { tail -n 30 "$data/log"; exit 1; }

npm test --ignore-scripts -- --runInBand test/service/store
