# shellcheck shell=bash
# Finds the JDKs to build for and to test on.

readonly SUPPORTED_RELEASES=(17 21 25)
# Where CI puts those that the system lacks.
readonly CONDA_JDKS=${XDG_CACHE_HOME:-${HOME:-/tmp}/.cache}/minispot-jdks

# release_of HOME: fails unless that is a JDK with a compiler. A `release` file may be missing.
release_of() {
  local major
  major=$(sed -n 's/^#define JVM_CLASSFILE_MAJOR_VERSION \([0-9]*\).*/\1/p' "$1/include/classfile_constants.h" 2>/dev/null)
  [[ -n $major && -x $1/bin/javac ]] && echo $((major - 44))
}

# base_jdk HOME: the JDK that a home of minispot's is made of; any other folder as it is.
base_jdk() {
  if [[ -L $1/base-jdk ]]; then readlink "$1/base-jdk"; else echo "$1"; fi
}

# The home of the JDK that the environment names, if it names one.
default_jdk_home() {
  if [[ -n ${JAVA_HOME:-} ]]; then
    base_jdk "$JAVA_HOME"
  elif command -v java >/dev/null; then
    base_jdk "$(dirname "$(dirname "$(realpath "$(command -v java)")")")"
  fi
}

# jdk_home RELEASE: fails if none is installed. The default JDK comes first.
jdk_home() {
  local home
  for home in "$(default_jdk_home)" /usr/lib/jvm/* /opt/*/lib/jvm "$CONDA_JDKS"/*/lib/jvm; do
    if [[ -n $home && $(release_of "$home") == "$1" ]]; then
      realpath "$(base_jdk "$home")"
      return
    fi
  done
  return 1
}

installed_releases() {
  local release
  for release in "${SUPPORTED_RELEASES[@]}"; do
    if jdk_home "$release" >/dev/null; then echo "$release"; fi
  done
}
