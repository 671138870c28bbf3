#!/usr/bin/env bash
# Installs what is missing, builds warpcost, and runs it with these arguments.
# With none, it predicts an example.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

install_dependencies
configure
build warpcost

if (($# == 0)); then
    cd "$root"
    set -- predict examples/transpose.cu --kernel naive --size 4096,4096 --block 32,8 --arg n=4096
    say "warpcost $*"
fi
exec "$build_dir/warpcost" "$@"
