# Sourced by checks. Gives a scratch folder, $work, which goes at exit with every background job.
work=$(mktemp -d)
trap 'kill $(jobs -p) 2>/dev/null || true; wait; rm -rf "$work"' EXIT

# Runs a `priorlens serve` command on a free port, and sets $url once it answers.
serve() {
  "$@" --port 0 --host 127.0.0.1 --workers 1 --store "$work/store" >"$work/log" &
  until url=$(grep -s -m1 -o 'http://127[0-9.:]*' "$work/log"); do
    kill -0 $!
    sleep 0.2
  done
}
