#!/usr/bin/env bash
# How much an attached debugger slows the sieve down. Each figure is the median time of the last
# ten of the program's twenty rounds, in the best of three runs.
# Usage: benches/debugger.sh PATH/TO/seaglass
set -euo pipefail

binary=${1:?usage: benches/debugger.sh PATH/TO/seaglass}
sieve=$(realpath "$(dirname "$0")/../samples/sieve.sl")
inner_line=$(grep -n 'filter = filter.rest;' "$sieve" | cut -d: -f1)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

request() {
    local body="{\"seq\":1,\"type\":\"request\",\"command\":\"$1\",\"arguments\":$2}"
    printf 'Content-Length: %d\r\n\r\n%s' "$(printf %s "$body" | wc -c)" "$body"
}

alone() { "$binary" run "$sieve"; }

# Runs the sieve with a client attached that sets these breakpoints, and stops on errors.
attached() {
    mkfifo "$scratch/banner"
    "$binary" run --dap=0 "$sieve" 2>"$scratch/banner" &
    exec 3<"$scratch/banner" && rm "$scratch/banner"
    read -r banner <&3
    exec 4<>"/dev/tcp/127.0.0.1/${banner##*:}"
    {
        request initialize '{}'
        request attach '{"stopOnEntry":false}'
        request setBreakpoints "{\"source\":{\"path\":\"$sieve\"},\"breakpoints\":[$1]}"
        request setExceptionBreakpoints '{"filters":["uncaught"]}'
        request configurationDone '{}'
    } >&4
    cat <&4 >"$scratch/heard"
    wait $!
    if grep -q '"success":false\|"verified":false' "$scratch/heard"; then
        echo "the debugger refused a request: $(<"$scratch/heard")" >&2
        exit 1
    fi
}

median() { tail -n 10 | sed -E 's/.*\(([0-9]+) ms\)/\1/' | sort -n | sed -n 5p; }

# The kinds of run take turns, so that a change in the machine's load hits them alike.
for _ in 1 2 3; do
    alone | median >>"$scratch/alone"
    attached '' | median >>"$scratch/idle"
    attached "{\"line\":$inner_line,\"condition\":\"candidate == filter.prime\"}" |
        median >>"$scratch/condition"
done

best() { sort -n "$scratch/$1" | head -n 1; }
row() {
    awk -v name="$1" -v time="$(best "$2")" -v base="$(best alone)" \
        'BEGIN { printf "| %s | %d ms | %.2f |\n", name, time, time / base }'
}
printf '| Sieve | One round | Ratio |\n|---|---:|---:|\n'
row 'No debugger' alone
row 'A client attached, no breakpoint' idle
row 'A false condition in the inner loop' condition
