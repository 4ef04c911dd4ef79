#!/usr/bin/env bash
# Lays out the image's files in a new folder. Both the Dockerfile and hack/oci.py start from this.
# Usage: image-root.sh ROOTSTOCK FOLDER
set -euo pipefail
rootstock=$(realpath "$1")
mkdir "$2"
root=$(realpath "$2")
cd "$(dirname "$0")/.."
source hack/tools.sh
umask 022

# add_libraries FILE: copies the shared libraries that a program needs from this machine, to the same paths.
add_libraries() {
    local library
    for library in $(ldd "$1" | grep -o '/[^ ]*'); do
        # conda's copy of a library would shadow the one that the other programs were linked with.
        [[ $library == "$TOOLS"/* ]] && library=$(ldconfig -p | grep -o -m 1 "/.*/${library##*/}\$")
        install -D "$library" "$root$library"
    done
}

# add_program FILE PATH
add_program() {
    install -D "$1" "$root$2"
    add_libraries "$1"
}

add_program "$rootstock" /usr/local/bin/rootstock
# The pinned packages, whatever PATH has.
tofu=$(install_package tofu)
add_program "$tofu/bin/tofu" /usr/local/bin/tofu
roots=$(install_package ca-certificates)
install -D -m 644 "$roots/ssl/cacert.pem" "$root/etc/ssl/certs/ca-certificates.crt"

# These clean up after a Terraform run that was killed.
for name in sh rm sleep; do
    add_program "$(command -v "$name")" "/bin/$name"
done

# Unpacked, so that a run links to the provider and does not unzip a copy into /tmp.
provider=$(find_provider)
mirror=$root/usr/local/share/rootstock/providers
install -D -t "$mirror/registry.opentofu.org/$(provider_folder "$provider")" "$provider"

install -d -m 1777 "$root/tmp"
