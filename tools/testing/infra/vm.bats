#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0 OR MIT
# omega-vm passes a command's streams and status through, and reports trouble.
# shellcheck disable=SC2016,SC2154

load ../cli/common

VM=$BATS_TEST_DIRNAME/../../omega-vm
KERNEL_DIR=${VM%/*}/vm/kernel-dir

vm() {
	"$VM" --kernel uml "$@"
}

check_streams() {
	"$VM" --kernel "$1" --prepare
	run -7 --separate-stderr "$VM" --kernel "$1" -- \
		sh -c 'printf "<%s>" "$@"; cat; echo oops >&2; exit 7' sh 'a b' "it's" '"$x' '' \
		< <(printf 'in\4\3put')
	[[ $output == "<a b><it's><\"\$x><>in"$'\4\3put' ]]
	[[ $stderr == oops ]]
}

@test "arguments, streams and status survive User Mode Linux" {
	check_streams uml
}

@test "arguments, streams and status survive QEMU" {
	check_streams distro
}

@test "a file on standard input comes back whole" {
	head -c 1000000 /dev/urandom >data
	vm -- cat <data >copy
	cmp data copy
}

@test "the guest sees the current directory and changes only what it is allowed" {
	mkdir 'to, keep'
	echo host >file
	run -0 vm --writable 'to, keep' -- sh -c 'cp file "to, keep"; echo guest >file; ! touch /usr/x'
	[[ $(<file) == host && $(<'to, keep/file') == host ]]
}

@test "parameters reach the module, and a bad one is explained" {
	run -0 vm --params 'ports=64 radix=4' -- cat /sys/class/omega/omega/stages
	[[ ${lines[-1]} == 3 ]]
	run -125 vm --params radix=3 -- true
	[[ $output == *'omega: '*radix* ]]
}

@test "--no-load leaves the loading to the command" {
	vm --no-load -- sh -c '! test -e /dev/omega && insmod "$OMEGA_KO" && test -c /dev/omega'
}

@test "a kernel warning fails the run and is shown" {
	run -125 vm -- sh -c 'echo "<4>WARNING: for a test" >/dev/kmsg'
	[[ $output == *'WARNING: for a test'* ]]
}

@test "a time-out fails the run" {
	run -124 vm --timeout 1 -- sleep 100
}

@test "a guest that does not boot fails the run" {
	run -125 vm --append rdinit=/missing -- true
}

@test "a process left holding the device does not hold up the end" {
	vm --timeout 60 -- sh -c 'sleep 1000 </dev/omega &'
}

@test "a guest loads its kernel's modules on demand, for a user's own namespaces" {
	run -0 "$VM" --cpus 1 -- sh -ec 'modprobe sch_netem
		setpriv --reuid=65534 --regid=65534 --clear-groups unshare -Urn sh -ec "
			ip link add left type veth peer right
			tc qdisc add dev left root tbf rate 1mbit burst 10k latency 1s
			tc qdisc show dev left"
		cat /sys/fs/cgroup/cgroup.controllers'
	[[ $output == *'qdisc tbf'*memory* ]]
}

@test "a directory is booted if it is a kernel's tree, and refused with the reason if not" {
	entry=$("$KERNEL_DIR" uml)
	run -0 "$VM" --kernel "$entry/build" -- sh -c 'test -c /dev/omega && uname -r'
	[[ ${lines[-1]} == "$(<"$entry/release")" ]]

	mkdir -p tree/include/generated
	run -125 "$VM" --kernel tree -- true
	[[ $output == *'neither a built kernel tree nor'* ]]
	echo '#define UTS_RELEASE "6.99.0"' >tree/include/generated/utsrelease.h
	grep -v OVERLAY_FS "$entry/build/.config" >tree/.config
	run -125 "$VM" --kernel tree -- true
	[[ $output == *'6.99.0 lacks'*CONFIG_OVERLAY_FS ]]
	cp "$entry/build/.config" tree
	run -125 "$VM" --kernel tree -- true
	[[ $output == *'6.99.0 has no image'* ]]
}

@test "a guest that runs another kernel than its headers' fails the run" {
	real=$("$KERNEL_DIR" uml)
	entry=cache/${real##*/}
	mkdir -p "$entry/lib/modules"
	cp "${real%/*}"/*.version cache
	ln -s "$real"/{.complete,build,image} "$entry"
	ln -s "$real"/lib/modules/* "$entry/lib/modules/6.99.0"
	echo 6.99.0 >"$entry/release"
	OMEGA_CACHE=$PWD/cache run -125 vm -- true
	[[ $output == *"runs Linux $(<"$real/release"), not 6.99.0"* ]]
}

@test "a kernel that failed to unpack is not kept as whole" {
	mkdir bin
	ln -s /bin/false bin/dpkg-deb
	printf '#!/bin/sh\ncase $* in *download*) touch a.deb ;; *) exec %s "$@" ;; esac\n' \
		"$(command -v apt-get)" >bin/apt-get
	chmod +x bin/apt-get
	OMEGA_CACHE=$PWD/cache PATH=$PWD/bin:$PATH run ! "$KERNEL_DIR" source
	[[ $output == *downloading* && -d $(echo cache/source-*/) ]]
	[[ ! $(find cache -name .complete) ]]
}

@test "a package counts as installed under a name that it provides" {
	run -0 "${VM%/*}/need-packages" awk bash
	[[ ! $output ]]
}
