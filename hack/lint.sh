#!/usr/bin/env bash
# Runs every linter, also after one has failed, so that one run shows all that is wrong.
set -euo pipefail
cd "$(dirname "$0")/.."
source hack/tools.sh

failed=()
python_files=()
shell_files=()

check() {
    echo "--- $1 $2"
    "$@" || failed+=("$1 $2")
}

# Sorts the project's scripts by language. Some have no extension, only a first line.
find_scripts() {
    local files file
    files=$(git ls-files --cached --others --exclude-standard)
    while IFS= read -r file; do
        [[ -f $file ]] || continue
        case $file:$(head -n 1 "$file" | tr -d '\0') in
            *.py:* | *:'#!'*python*) python_files+=("$file") ;;
            *.sh:* | *:'#!'*sh) shell_files+=("$file") ;;
        esac
    done <<<"$files"
}

# gofmt succeeds whatever it finds.
go_format() {
    local unformatted
    unformatted=$("$(go env GOROOT)/bin/gofmt" -d "$@") && echo "$unformatted" && [[ -z $unformatted ]]
}

require ruff mypy shellcheck helm go
find_scripts

check cargo fmt --all --check
check cargo clippy --locked --all-targets -- -D warnings
check ruff check "${python_files[@]}"
check ruff format --check "${python_files[@]}"
check mypy --scripts-are-modules "${python_files[@]}"
check shellcheck --external-sources "${shell_files[@]}"
check go_format tests/neighbours
check go_in gardener vet ./...
check helm lint --strict charts/rootstock
check hack/import_circles.py src crates/openstack/src crates/sim/src

if ((${#failed[@]})); then
    printf 'failed: %s\n' "${failed[@]}" >&2
    exit 1
fi
