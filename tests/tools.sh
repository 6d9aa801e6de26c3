# shellcheck shell=bash
# Installs the third-party tools and data that the test scripts need, pinned, under $TAGWIRE_TOOLS
# (default: target/tools). Source it from bash:
#
#   . "$(dirname "$0")/../tools.sh"
#   need_python                                    # sets $PYTHON and puts python, ruff and mypy first on PATH
#   protos=$(need_npm google-proto-files@5.0.3)    # prints the folder of the unpacked package
#   prefix=$(need_conda libprotobuf=7.35.1)        # prints the prefix that holds these packages
#   need_debian qemu-user                          # system packages, in the versions of the installed release
#
# Each is installed once, under a lock, so scripts may run side by side. An interrupted install is redone.
# Progress goes to stderr, and a failure gives a non-zero status.

TAGWIRE_ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
TAGWIRE_TOOLS=${TAGWIRE_TOOLS:-$TAGWIRE_ROOT/target/tools}
# Scripts change directory, so the path must be absolute.
[[ $TAGWIRE_TOOLS == /* ]] || TAGWIRE_TOOLS=$PWD/$TAGWIRE_TOOLS

# need_program NAME HINT: fails, with the hint, unless NAME is on PATH.
need_program() {
    command -v "$1" >/dev/null && return
    echo "error: $1 is not installed. $2" >&2
    return 1
}

# install_once DIR WANTED COMMAND...: runs `COMMAND... DIR` on a missing DIR, unless DIR already holds WANTED.
install_once() {
    local dir=$1 wanted=$2
    shift 2
    need_program flock "It comes with util-linux." || return
    mkdir -p "$(dirname "$dir")" || return
    (
        flock 9 || exit
        [[ -f $dir/.installed && $(<"$dir/.installed") == "$wanted" ]] && exit
        echo "installing $dir"
        rm -rf "$dir" && "$@" "$dir" 9>&- && printf '%s\n' "$wanted" >"$dir/.installed"
    ) 9>"$dir.lock" >&2
}

install_python() {
    need_program python3 "The test scripts need Python 3.10 or later." &&
        python3 -m venv "$1" &&
        "$1/bin/pip" install --quiet --disable-pip-version-check --no-compile -r "$TAGWIRE_ROOT/tests/requirements.txt"
}

# need_python: the virtual environment of requirements.txt.
need_python() {
    local dir=$TAGWIRE_TOOLS/python
    install_once "$dir" "$(<"$TAGWIRE_ROOT/tests/requirements.txt")" install_python || return
    export PYTHON=$dir/bin/python PATH=$dir/bin:$PATH
}

install_npm() {
    local archive
    need_program npm "It comes with Node.js." &&
        mkdir "$2" &&
        archive=$(cd "$2" && npm pack --loglevel=error --ignore-scripts "$1") &&
        tar -xzf "$2/$archive" -C "$2" --strip-components=1 &&
        rm "$2/$archive"
}

# need_npm NAME@VERSION: the files of one package. Its dependencies are not fetched, and none of its scripts run.
need_npm() {
    if [[ $# != 1 || $1 != ?*@[0-9]* ]]; then
        echo "error: need_npm takes one NAME@VERSION, not '$*'" >&2
        return 1
    fi
    local dir=$TAGWIRE_TOOLS/npm/${1//\//-}
    install_once "$dir" "$1" install_npm "$1" && echo "$dir"
}

install_conda() {
    need_program micromamba "It fetches C++ tools from conda-forge; see micromamba's installation guide." &&
        micromamba create --yes --quiet --root-prefix "$TAGWIRE_TOOLS/mamba" --override-channels --channel conda-forge \
            --prefix "${!#}" "${@:1:$#-1}"
}

# need_conda NAME=VERSION...: one prefix with these conda-forge packages and, unless the first argument is
# --no-deps, their dependencies.
need_conda() {
    if [[ $# == 0 ]]; then
        echo "error: need_conda takes at least one NAME=VERSION" >&2
        return 1
    fi
    local wanted=$*
    local name=${wanted#--}
    local dir=$TAGWIRE_TOOLS/conda/${name//[^A-Za-z0-9._]/-}
    install_once "$dir" "$wanted" install_conda "$@" && echo "$dir"
}

# need_debian NAME...: these system packages. Only root can install them, so anyone else is told the command.
need_debian() {
    need_program dpkg-query "This needs Debian or Ubuntu, for the packages $*." || return
    local name missing=()
    for name; do
        [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$name" 2>/dev/null) == installed ]] || missing+=("$name")
    done
    ((${#missing[@]})) || return 0
    if ((EUID != 0)); then
        echo "error: packages are missing. As root, run: apt-get install --no-install-recommends ${missing[*]}" >&2
        return 1
    fi
    echo "installing ${missing[*]}" >&2
    apt-get update -qq >&2 &&
        DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}" >/dev/null
}
