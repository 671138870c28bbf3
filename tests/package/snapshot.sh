#!/usr/bin/env bash
# snapshot.sh FOLDER: commits the source tree as it is now to a git repository in FOLDER, and prints
# that repository's URL. FetchContent then gets what is being tested, not the last commit.
set -euo pipefail
GIT_DIR=$(realpath -m "$1")
export GIT_DIR
git init --quiet --bare --initial-branch=main
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
git --work-tree=. add --all
git --work-tree=. -c user.name=test -c user.email=test@localhost commit --quiet --allow-empty \
    --no-gpg-sign --no-verify --message "The source tree"
echo "file://$GIT_DIR"
