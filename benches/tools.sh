#!/bin/bash
# What the tools cost. Usage: benches/tools.sh BINARY, with a release build.
# Each figure is the best of a program's own timings in three runs, so start-up and warm-up are left out.
set -euo pipefail

seaglass=$(realpath "$1")
cd "$(dirname "$0")/.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
hook_calls=1000000

sed 's/round <= 20/round <= 10/' samples/sieve.sl >"$work/sieve.sl"
cat >"$work/calls.sl" <<END
function step(n) { return n + 1; }
function count() { i = 0; while (i < $hook_calls) { i = step(i); } }
function main() {
  round = 0;
  while (round < 5) {
    start = nanoTime();
    count();
    println("(" + (nanoTime() - start) / 1000000 + " ms)");
    round = round + 1;
  }
}
END
echo "insight.on('enter', print, { statements: true, rootNameFilter: 'nothing' });" >"$work/unmatched.js"
echo "let left = 1000000;
insight.on('enter', function hook() { if (--left == 0) insight.off('enter', hook); }, { statements: true });" >"$work/disposed.js"
echo "insight.on('enter', () => {}, { roots: true, rootNameFilter: 'step' });" >"$work/empty.js"
echo "insight.on('enter', (ctx, frame) => frame.n, { roots: true, rootNameFilter: 'step' });" >"$work/reading.js"

best_ms() {
  for _ in 1 2 3; do "$seaglass" run "$@"; done | sed -n 's/.*(\([0-9]*\) ms)$/\1/p' | sort -n | sed -n 1p
}

plain=$(best_ms "$work/sieve.sl")
sieve_row() {
  local time
  time=$(best_ms "${@:2}" "$work/sieve.sl")
  awk -v name="$1" -v time="$time" -v plain="$plain" \
    'BEGIN { printf "| %s | %d ms | %.2f |\n", name, time, time / plain }'
}
echo "| The sieve | Best round | Times plain |"
echo "|---|---|---|"
echo "| Plain | $plain ms | 1.00 |"
sieve_row "An Insight hook that matches nothing" --insight="$work/unmatched.js"
sieve_row "After hooks on every statement were taken off" --insight="$work/disposed.js"
sieve_row "Statement coverage with counts" --coverage --coverage.Count
sieve_row "Counting every node" --count-nodes

unhooked=$(best_ms "$work/calls.sl")
hook_row() {
  local time
  time=$(best_ms --insight="$work/$2" "$work/calls.sl")
  echo "| $1 | $(((time - unhooked) * 1000000 / hook_calls)) ns |"
}
echo
echo "| One Insight hook call from compiled code | Cost |"
echo "|---|---|"
hook_row "An empty handler" empty.js
hook_row "A handler that reads a variable" reading.js
