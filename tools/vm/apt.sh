# SPDX-License-Identifier: GPL-2.0 OR MIT
# shellcheck shell=bash
# Fetches packages into the cache. They are unpacked, never installed.
#
# The functions work on one suite. The host's own is asked through the host's
# apt; any other is Debian's, and has an apt state of its own in the cache.

# os_field NAME
os_field() {
	sed -nE "s/^$1=\"?([^\"]*).*/\1/p" /etc/os-release
}

HOST_SUITE=$(os_field VERSION_CODENAME)

# use_suite NAME
use_suite() {
	command -v apt-get >/dev/null ||
		die "this kernel is fetched with apt, which is not here; --kernel DIR needs none"
	suite=$1 state=$CACHE/apt-$1 apt_options=()
	is_host_suite || apt_options=(-c "$state/apt.conf")
}

is_host_suite() {
	[[ $suite == "$HOST_SUITE" ]]
}

# host_takes SUITE: whether it is among the host's sources
# shellcheck disable=SC2016
host_takes() {
	apt-get indextargets --no-release-info --format '$(RELEASE)' 2>/dev/null | grep -x "$1" >/dev/null
}

# Where the host takes Debian's packages from or, if it does not, where debootstrap would
# shellcheck disable=SC2016
debian_mirror() {
	apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p | grep . && return
	need debootstrap
	sed -n 's/^DEF_MIRROR="\(.*\)"$/\1/p' /usr/sbin/debootstrap
}

update_lists() {
	local keys=/usr/share/keyrings/debian-archive-keyring.gpg mirror name

	if is_host_suite; then
		"$TOP/tools/need-packages" --update
		return
	fi
	need debian-archive-keyring
	mirror=$(debian_mirror)
	mkdir -p "$state/lists/partial"
	for name in "${suite%-backports}" "$suite"; do
		echo "deb [signed-by=$keys] $mirror $name main"
	done | uniq >"$state/sources.list"
	cat >"$state/apt.conf" <<-EOF
		#clear APT::Update;
		#clear APT::Architectures;
		APT::Default-Release "$suite";
		Acquire::Languages "none";
		Dir::Etc { SourceList "$state/sources.list"; SourceParts "/dev/null"; };
		Dir::Etc { Preferences "/dev/null"; PreferencesParts "/dev/null"; };
		Dir::State { Lists "$state/lists"; Status "/dev/null"; };
		Dir::Cache "$state" { PkgCache "pkgcache.bin"; };
	EOF
	say "fetching the list of packages in Debian's $suite"
	(quietly flock "$state" apt-get "${apt_options[@]}" --error-on=any update)
}

# package_field FIELD PACKAGE...
package_field() {
	apt-cache "${apt_options[@]}" show --no-all-versions "${@:2}" 2>/dev/null |
		sed -n "s/^$1: //p"
}

# package_version PACKAGE
# apt takes a second to answer, so the answer is kept until the host's lists
# change. Without a network, the last answer stands.
package_version() {
	local memo=$CACHE/$suite-$1.version version='' new=$CACHE/$1.$BASHPID

	if [[ ! -s $memo || /var/lib/apt/lists -nt $memo ]]; then
		mkdir -p "$CACHE"
		! is_host_suite || version=$(package_field Version "$1") || true
		if [[ ! $version ]]; then
			update_lists || true
			version=$(package_field Version "$1") || [[ -s $memo ]] ||
				die "apt finds no package $1 in $suite"
		fi
		echo "${version:-$(<"$memo")}" | tr -c 'a-z0-9.\n-' _ >"$new"
		mv "$new" "$memo"
	fi
	cat "$memo"
}

# depends PACKAGE...: their direct dependencies, taking the first of any alternatives
depends() {
	package_field Depends "$@" | tr , '\n' | awk '{ print $1 }' | sort -u
}

# with_depends PACKAGE...: all that a system with nothing on it needs for them
with_depends() {
	apt-get "${apt_options[@]}" -s install --no-install-recommends "$@" |
		awk '$1 == "Inst" { print $2 }'
}

# unpack PACKAGE...: into the current directory, where lib is usr/lib
unpack() {
	local deb

	quietly apt-get "${apt_options[@]}" download "$@"
	mkdir -p usr/lib
	ln -sfn usr/lib lib
	for deb in *.deb; do
		dpkg-deb --fsys-tarfile "$deb" | tar -x --keep-directory-symlink
		rm "$deb"
	done
}
