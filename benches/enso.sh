#!/bin/bash
# How soon Enso starts, and whether its sieve leaks. Usage: benches/enso.sh BINARY [PRIMES], with a release build.
set -euo pipefail

seaglass=$(realpath "$1")
primes=${2:-100000}
cd "$(dirname "$0")/.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

echo 'main = IO.println "Hello, world"' >"$work/hello.enso"
for _ in {1..51}; do
    start=${EPOCHREALTIME//[.,]/}
    "$seaglass" run "$work/hello.enso" >/dev/null
    echo $((${EPOCHREALTIME//[.,]/} - start))
done | sort -n | awk 'NR == 26 { printf "Hello world, the median of 51 whole runs: %.1f ms\n", $1 / 1000 }'

for rounds in 100 1000; do
    sed "s/99999/$((primes - 1))/; s/up_to 20 /up_to $rounds /" samples/sieve.enso >"$work/sieve.enso"
    /usr/bin/time -f %M -o "$work/peak" "$seaglass" run "$work/sieve.enso" >/dev/null
    echo "Peak memory after $rounds rounds of $primes primes: $(($(<"$work/peak") / 1024)) MB"
done
