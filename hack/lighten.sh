# shellcheck shell=bash
# Puts wrappers ahead of the tests' Go programs, which spare much of their CPU time. Source it after hack/tools.sh.

# wrap PATH [VARIABLE=VALUE...]: writes a script of the same name that runs the program, and prints its folder.
wrap() {
    local name=${1##*/}
    local folder=$TOOLS/light/$name
    mkdir -p "$folder"
    printf '#!/bin/sh\n%s exec %q "$@"\n' "${*:2}" "$1" >"$folder/new.$$"
    chmod +x "$folder/new.$$"
    # In one step, since another suite may be running it.
    mv "$folder/new.$$" "$folder/$name"
    echo "$folder"
}

# lighten PROGRAM [VARIABLE=VALUE...]: has the program, if it is on PATH, collect its garbage less often.
lighten() {
    local path
    path=$(command -v "$1") || return 0
    [[ $path == "$TOOLS"/light/* ]] || PATH=$(wrap "$path" GOGC=400 "${@:2}"):$PATH
}

lighten_api_server() {
    lighten kube-apiserver
    # No test outlives the machine, so none needs its data on the disk.
    lighten etcd ETCD_UNSAFE_NO_FSYNC=true
}

lighten_terraform() {
    local provider
    # Or each start of the provider makes a key pair for its private socket.
    lighten tofu TF_DISABLE_PLUGIN_TLS=1
    lighten terraform TF_DISABLE_PLUGIN_TLS=1
    [[ ${ROOTSTOCK_TERRAFORM_PLUGIN_DIR:-} == "$TOOLS"/mirror-* ]] || return 0
    # Every command takes the checksum of the provider's file, and a script is quicker to read.
    provider=$(find_provider)
    mirror_provider "$(wrap "$provider")/${provider##*/}" "$TOOLS/light/mirror"
}
