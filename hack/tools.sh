# shellcheck shell=bash
# Finds programs on PATH, or puts them into .tools/ from conda-forge or from Go modules. Source it in the project's root.

TOOLS=$PWD/.tools
PROVIDER_MODULE=github.com/terraform-provider-openstack/terraform-provider-openstack

# Prints the conda-forge package that holds a program.
package_of() {
    case $1 in
        etcd) echo etcd=3 ;;
        kube-apiserver | kube-controller-manager) echo kubernetes-server=1.34 ;;
        kubectl) echo kubernetes-client=1.34 ;;
        helm) echo kubernetes-helm=4 ;;
        prometheus) echo prometheus=2 ;;
        tofu) echo opentofu=1.11.5 ;;
        terraform) echo terraform=1.15 ;;
        terraform-provider-openstack) echo terraform-provider-openstack=1.31.0 ;;
        go) echo go-nocgo=1.26 ;;
        bwrap) echo bubblewrap=0 ;;
        ca-certificates) echo ca-certificates ;;
        python3.9) echo python=3.9 ;;
        ruff) echo ruff=0.16 ;;
        mypy) echo mypy=2 ;;
        shellcheck) echo shellcheck=0.11 ;;
        *) echo "no package is known for $1" >&2 && return 1 ;;
    esac
}

conda_client() {
    command -v micromamba || command -v mamba || command -v conda
}

# Installs a program's package unless it is there, and prints its folder.
# Each has its own folder, so that one that this platform lacks does not hold up the others.
install_package() {
    local package prefix client
    package=$(package_of "$1") || return
    prefix=$TOOLS/${package/=/-}
    if [[ ! -e $prefix/complete ]]; then
        client=$(conda_client) || return
        echo "installing $package from conda-forge" >&2
        rm -rf "$prefix"
        "$client" create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$package" >&2 ||
            return
        touch "$prefix/complete"
    fi
    echo "$prefix"
}

# Puts a program on PATH, or fails.
provide() {
    local prefix
    command -v "$1" >/dev/null && return
    prefix=$(install_package "$1") || return
    # At the end, so that a package's own Python does not hide the machine's.
    export PATH=$PATH:$prefix/bin
}

# Puts programs on PATH, or ends the script.
require() {
    local program
    for program; do
        provide "$program" && continue
        echo "error: $program is missing. Put it on PATH, or install micromamba, mamba or conda." >&2
        exit 1
    done
}

# go_in MODULE ARGUMENT...: runs Go in a module of tests/neighbours. What it builds needs no C library.
go_in() {
    local flags="-trimpath -buildvcs=false -ldflags=-s"
    # Only the shipped provider is worth the time that optimising takes.
    [[ $1 == terraform ]] || flags+=" '-gcflags=all=-N -l -dwarf=false'"
    provide go && CGO_ENABLED=0 GOFLAGS=$flags go -C "tests/neighbours/$1" "${@:2}"
}

# build_provider MODULE PACKAGE: builds the provider that a module pins, and prints its path, which ends in its version.
build_provider() {
    local version path
    version=$(go_in "$1" list -m -f '{{.Version}}' "$2") || return
    path=$TOOLS/go/terraform-provider-openstack_$version
    [[ -x $path ]] || go_in "$1" build -o "$path" "$2" >&2 || return
    echo "$path"
}

# Prints the path of the provider that the image ships.
find_provider() {
    build_provider terraform "$PROVIDER_MODULE/v3"
}

# Prints this machine's platform as Terraform spells it.
terraform_platform() {
    echo "$(uname -s)_$(uname -m)" | tr '[:upper:]' '[:lower:]' | sed 's/x86_64/amd64/; s/aarch64/arm64/'
}

# provider_folder PROVIDER: prints where a mirror keeps it, below the folder of a registry.
provider_folder() {
    echo "terraform-provider-openstack/openstack/$(provider_version "$1")/$(terraform_platform)"
}

provider_version() {
    local version=${1##*_v}
    echo "${version%%_*}"
}

# mirror_provider PROVIDER PREFIX: lays the provider out as a mirror in PREFIX-VERSION, and exports that.
mirror_provider() {
    local provider=$1 mirror registry folder
    mirror=$2-$(provider_version "$provider")
    # Each program looks in a folder named after its own default registry.
    for registry in registry.terraform.io registry.opentofu.org; do
        folder=$mirror/$registry/$(provider_folder "$provider")
        # Tests that run already may be reading it.
        [[ $folder/${provider##*/} -ef $provider ]] && continue
        mkdir -p "$folder" && ln -sf "$provider" "$folder/" || return
    done
    export ROOTSTOCK_TERRAFORM_PLUGIN_DIR=$mirror
}

# Exports ROOTSTOCK_TERRAFORM_PLUGIN_DIR, unless it is set, or fails.
provide_provider_mirror() {
    local provider
    [[ -n ${ROOTSTOCK_TERRAFORM_PLUGIN_DIR:-} ]] && return
    provider=$(find_provider) && mirror_provider "$provider" "$TOOLS/mirror"
}
