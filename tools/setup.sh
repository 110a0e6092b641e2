# shellcheck shell=bash
# Shared by the other scripts: the packages that Choron needs, and how it is built.
# All of this writes to standard error, which leaves standard output to the program.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# OpenBLAS factors several times faster than Debian's default BLAS. It becomes the whole system's,
# so this must be the threaded build: the serial one is not thread-safe.
program_packages=(
  g++ make cmake ninja-build pkg-config
  libeigen3-dev libspectra-dev libsuitesparse-dev libopenblas0-pthread libhwy-dev libtbb-dev
  libfmt-dev libtomlplusplus-dev nlohmann-json3-dev libcli11-dev libzstd-dev zlib1g-dev libcsv-dev
  libqhull-dev libmeshoptimizer-dev libassimp-dev libb64-dev libpugixml-dev libstb-dev
  libglfw3-dev libimgui-dev libglm-dev python3-glad fonts-inter
  libegl-dev libegl-mesa0 libgl1 libglx-mesa0 libgl1-mesa-dri ffmpeg
)
test_packages=(
  libgtest-dev libgmock-dev xvfb xauth xdotool x11-utils locales chromium
  pybind11-dev python3-dev python3-numpy python3-matplotlib python3-pytest
)
# This clang-tidy, from Debian's security suite, skips library headers, and so is four times as fast.
lint_packages=(clang-22 clang-format-19 clang-tidy-22 shellcheck black flake8 mypy)

sanitizer_packages=(clang-22 libclang-rt-22-dev llvm-22)

os_release=/etc/os-release

# Older releases lack glad 2 and Highway 1. A system that is made from one gives its code name.
require_release() {
  local base
  # shellcheck source=/dev/null
  base=$(source "$os_release" && echo "${UBUNTU_CODENAME:-${DEBIAN_CODENAME:-${VERSION_CODENAME:-}}}")
  case $base in
    stretch | buster | bullseye | xenial | bionic | focal | jammy | kinetic | lunar | mantic)
      echo "$os_release: this system is \"$base\", whose libraries are too old to build Choron."
      echo "It needs Debian 12 or Ubuntu 24.04, or a later release. Nothing was installed."
      exit 1
      ;;
  esac
} >&2

# Installs those of the named Debian packages that are missing.
install_packages() {
  if ! command -v apt-get >/dev/null; then
    [[ -x $root/build/choron ]] || echo "Choron needs your system's equivalents of: $*"
    return
  fi
  require_release
  local package missing=() as_root=()
  for package in "$@"; do
    dpkg-query -W -f='${db:Status-Status}\n' "$package" 2>/dev/null | grep -x installed >/dev/null ||
      missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0

  echo "Installing: ${missing[*]}"
  if ((EUID != 0)); then
    command -v sudo >/dev/null || { echo "There is no sudo; please install them as root." && exit 1; }
    as_root=(sudo)
  fi
  "${as_root[@]}" apt-get update || echo "Going on with the package lists that there are."
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install --yes --no-install-recommends "${missing[@]}"
} >&2

# Installs the tools that check and test the web page. A Node.js that is there already will do.
install_node_modules() {
  command -v npm >/dev/null || install_packages npm
  [[ $root/node_modules/.package-lock.json -nt $root/package-lock.json ]] ||
    npm ci --prefix "$root" --no-audit --no-fund
} >&2

# Debian's packages belong to the system's Python, whichever one comes first on PATH.
python_options=(-DCHORON_PYTHON_MODULE=ON -DPython_EXECUTABLE=/usr/bin/python3)

# configure FOLDER [CMAKE OPTIONS]: a new folder gets Ninja, and an old one keeps its generator.
configure() {
  local folder=$1
  shift
  if command -v ninja >/dev/null; then export CMAKE_GENERATOR=Ninja; fi
  cmake -S "$root" -B "$folder" --log-level=WARNING "$@"
} >&2

# build FOLDER TARGET...
build() {
  cmake --build "$1" --target "${@:2}" --parallel "$(nproc)"
} >&2

# blocks_of PAGE: the commands in a Markdown page's `sh` blocks.
blocks_of() {
  # shellcheck disable=SC2016
  sed -n '/^```sh$/,/^```$/{/^```/!p}' "$1"
}
