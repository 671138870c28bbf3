#!/usr/bin/env bash
# Installs what is missing, builds everything, and runs the tests. Arguments go to ctest:
# `scripts/test.sh -R coalescing` runs one suite.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

install_dependencies
install_cupti
install_packages python3-jsonschema python3-yaml
configure -DWARPCOST_TESTS=ON
build all
exec ctest --test-dir "$build_dir" --parallel "$jobs" --output-on-failure --no-tests=error "$@"
