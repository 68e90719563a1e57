# shellcheck shell=bash
# Shared by the scripts: installs missing Debian packages and configures the build. It writes only to standard error.

root=$(cd "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/.." && pwd)
build=$root/build

build_packages=(
  g++ cmake ninja-build pkg-config
  libcli11-dev libfmt-dev libgmp-dev libhwy-dev libtbb-dev libtomlplusplus-dev libxxhash-dev libzstd-dev
  libutfcpp-dev nlohmann-json3-dev libopenmpi-dev openmpi-bin
  libcairo2-dev libpango1.0-dev fonts-dejavu-core
  libbenchmark-dev libcsv-dev libgmock-dev libgtest-dev libpng-dev librapidcheck-dev libxml2-dev mona time
)
python_packages=(python3-dev pybind11-dev python3-numpy python3-pytest)
# Debian's packages are for Debian's Python, which need not be the first on the path.
python=/usr/bin/python3
with_python=(-DBOUTON_PYTHON=ON "-DPython_EXECUTABLE=$python")
if [[ $(uname -m) == x86_64 ]]; then build_packages+=(libxbyak-dev); fi

# Without dpkg this does nothing, and CMake names whatever is missing.
install_packages() {
  command -v dpkg-query >/dev/null || return 0
  local installed package missing=() as_root=()
  installed=$(dpkg-query -W -f '<${db:Status-Status} ${Package}>' "$@" 2>/dev/null || true)
  for package in "$@"; do
    [[ $installed == *"<installed $package>"* ]] || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0

  echo "Installing Debian packages: ${missing[*]}" >&2
  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      echo "There is no sudo here. As root, run: apt-get install ${missing[*]}" >&2
      return 1
    fi
    as_root=(sudo)
  fi
  quietly "${as_root[@]}" apt-get update || echo "Going on with the package lists as they are." >&2
  quietly "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "${missing[@]}"
}

# Runs a command, and shows its output only if it fails.
quietly() {
  local output
  output=$("$@" 2>&1 </dev/null) && return 0
  echo "$output" >&2
  return 1
}

is_configured() { [[ -f $build/build.ninja || -f $build/Makefile ]]; }

# A build folder that exists keeps its generator and its settings.
configure() {
  if is_configured; then
    (($# == 0)) || quietly cmake -S "$root" -B "$build" "$@"
  else
    quietly cmake -S "$root" --preset release --fresh "$@"
  fi
}
