#!/bin/sh
# Unpacks Debian's sources of the programs in programs.txt, each in FOLDER/PACKAGE.
# It needs no root, and leaves the machine's own APT lists alone.
# Usage: tests/bench/fetch-sources.sh FOLDER
set -eu

packages="bzip2 cminpack giflib gsl kissfft libgsm libyaml libzstd lua5.4 lz4 meschach mujs pcre2 pforth"
packages="$packages speexdsp tinyscheme zlib"

! grep -qsxF "$packages" "$1/complete" || exit 0
mkdir -p "$1/apt/lists/partial" "$1/apt/empty"
cd "$1"
echo "deb-src [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg]" \
    "http://deb.debian.org/debian bookworm main" >apt/sources.list
set -- -qq -o "Dir::Etc::sourcelist=$PWD/apt/sources.list" -o "Dir::Etc::sourceparts=$PWD/apt/empty" \
    -o "Dir::State::lists=$PWD/apt/lists" -o "Dir::Cache=$PWD/apt/empty"
apt-get "$@" update
for package in $packages; do
    (cd apt && apt-get "$@" source --download-only "$package")
    rm -rf "$package"
    dpkg-source -q --no-check --no-copy --skip-debianization -x apt/"$package"_*.dsc "$package"
done

# What their own makefiles would do.
mkdir gsl/include gsl/include/gsl
cp gsl/gsl_*.h gsl/cblas/gsl_*.h gsl/sys/gsl_*.h gsl/include/gsl
cp pcre2/src/config.h.generic pcre2/src/config.h
cp pcre2/src/pcre2.h.generic pcre2/src/pcre2.h
echo "$packages" >complete
