# SPDX-License-Identifier: GPL-2.0 OR MIT
# shellcheck shell=bash disable=SC2034,SC2154
# Boots a guest and sees it through.
#
# Host and guest (see init and run-job) talk through a shared job directory: settings and
# command go in; booted, stdout, stderr, trouble, dmesg and status come out. A
# second console carries the terminal or, without one, standard input.

BOOT_SECONDS=180
# A booting kernel patches much of its own code, and an emulated CPU can go on running
# a stale translation of it. So the other CPUs stay off until init.
ONE_CPU='maxcpus=1 noreplace-smp'
KERNEL_TROUBLE='^\[[ .0-9]*\] +(WARNING:|BUG:|Oops|UBSAN:|Kernel panic|(rcu: )?INFO: |watchdog: )'

# quoted WORD...: for any POSIX shell
quoted() {
	local word

	for word; do
		printf "'%s' " "${word//\'/\'\\\'\'}"
	done
}

# write_job COMMAND...
write_job() {
	local name size modules merged=0 environment=(
		"PATH=$BUILD:/usr/local/bin:/usr/bin:/usr/sbin:/bin:/sbin:$PATH"
		"OMEGA_KO=$module" "OMEGA_KERNEL=$kernel" "OMEGA_BUILD=$BUILD" "HOME=${HOME:-/}"
	)

	for name in $(compgen -e); do
		case $name in
		TERM | LANG | LC_* | TZ | NO_COLOR | TEST_* | BENCH_* | SOAK_*)
			environment+=("$name=${!name}")
			;;
		esac
	done
	modules=$(realpath "$entry/lib/modules/$release")
	# Two streams that end in one place keep their order.
	[[ /dev/stdout -ef /dev/stderr ]] && merged=1
	size=$( ((terminal)) && stty size) || true

	for name in modules release module params load writable terminal size merged PWD; do
		echo "job_${name,,}=$(quoted "${!name}")"
	done >"$job/settings"
	echo "set -- $(quoted "${environment[@]}" "$@")" >"$job/command"
	touch "$job"/{stdout,stderr,console}
}

# share TAG PATH [OPTIONS]: adds to the caller's QEMU arguments
share() {
	arguments+=(-virtfs "local,mount_tag=$1,path=${2//,/,,},security_model=none,multidevs=remap${3-}")
}

exec_qemu() {
	local arguments=(-accel 'tcg,thread=multi' -cpu max)

	# /dev/kvm can open on a CPU without these, and the guest then hangs.
	if [[ -w /dev/kvm ]] && grep -qwE 'vmx|svm' /proc/cpuinfo; then
		arguments=(-accel kvm "${arguments[@]}")
	fi
	share host / ,readonly=on
	share job "$job"
	[[ $writable ]] && share writable "$writable"
	exec qemu-system-x86_64 "${arguments[@]}" -machine q35 -nodefaults -no-user-config \
		-display none -nic none -no-reboot -smp "$cpus" -m "$memory" -serial "file:$job/console" \
		-chardev stdio,id=terminal,signal=off \
		-device virtio-serial-pci,max_ports=2 -device virtconsole,chardev=terminal \
		-kernel "$image" -initrd "$initramfs" \
		-append "console=ttyS0 no_timer_check tsc=reliable cryptomgr.notests $ONE_CPU $*"
}

# User Mode Linux signals its whole process group when it stops.
exec_uml() {
	# It cannot poll /dev/null, and would not read a line that wrote there.
	((terminal)) || exec > >(cat)
	ulimit -c 0
	exec setsid "$image" mem="${memory}M" initrd="$initramfs" uml_dir="$job" \
		con=null con0=null,fd:1 con1=fd:0,fd:3 omega_job="$job" "$@" \
		3>&1 >>"$job/console"
}

exec_guest() {
	local line

	read -ra line <<<"loglevel=5 panic=-1 panic_on_warn=1 oops=panic $append"
	has_kunit && line+=("kunit.enable=$kunit")
	if is_uml; then
		exec_uml "${line[@]}"
	else
		exec_qemu "${line[@]}"
	fi
}

# helper SCRIPT ARG...: runs in the background, in a group that clean_up can end
helper() {
	setsid sh -c "$1" sh "${@:2}" <&0 &
	helpers+=($!)
}

stop_guest() {
	[[ $guest ]] || return 0
	kill -KILL -- "-$guest" "$guest" || true
	wait "$guest" || true
	guest=''
} 2>/dev/null

clean_up() {
	stop_guest
	kill -- "${helpers[@]/#/-}" 2>/dev/null || true
	[[ $tty_state ]] && stty "$tty_state"
	[[ $log ]] && kernel_log >"$log"
	rm -rf "$job"
}

# A guest that died has left only what reached its console.
kernel_log() {
	if [[ -s $job/dmesg ]]; then
		cat "$job/dmesg"
	else
		tr -d '\r' <"$job/console"
	fi
}

# fail STATUS MESSAGE
fail() {
	tr -d '\r' <"$job/console" | tail -n 200 >&2
	cat "$job/emulator" >&2
	say "$2"
	exit "$1"
}

# shellcheck disable=SC2016
start_guest() {
	if ((terminal)); then
		tty_state=$(stty -g)
		exec_guest <&0 2>"$job/emulator" &
	else
		# A file is copied. A pipe goes down the slower line as text, ended by ^D.
		[[ -f /dev/stdin ]] && cat >"$job/input"
		mkfifo "$job/stdin"
		exec 9<>"$job/stdin"
		helper 'until [ -e "$1/booted" ]; do sleep 0.05; done
			[ -t 0 ] || base64; printf "\4"' "$job" >"$job/stdin" 2>/dev/null
		exec_guest <&9 >/dev/null 2>"$job/emulator" &
	fi
	guest=$!
}

# run_guest COMMAND...: exits with its status
# shellcheck disable=SC2016
run_guest() {
	local watchdog stdout stderr

	terminal=0 guest='' tty_state='' helpers=()
	[[ -t 0 && -t 1 && -t 2 ]] && terminal=1
	timeout=${timeout:-$((terminal ? 0 : 600))}
	((10#$timeout)) || timeout=infinity
	job=$(mktemp -d /tmp/omega-vm.XXXXXX)
	trap clean_up EXIT

	write_job "$@"
	start_guest
	helper '{ sleep "$2"; [ -e "$1/booted" ] || kill 0; } & exec sleep "$3"' \
		"$job" "$BOOT_SECONDS" "$timeout" >/dev/null 2>&1
	watchdog=$!
	helper 'exec tail -c +1 -s 0.05 --pid="$1" -f "$2"' "$guest" "$job/stdout"
	stdout=$!
	helper 'exec tail -c +1 -s 0.05 --pid="$1" -f "$2" >&2' "$guest" "$job/stderr"
	stderr=$!

	wait -n "$guest" "$watchdog" "$stdout" 2>/dev/null || true
	stop_guest
	wait "$stderr" || true
	wait "$stdout" || exit

	grep -qaE "$KERNEL_TROUBLE" "$job/console" && fail 125 "the $kernel kernel reported a fault"
	if [[ ! -s $job/status ]] && ! kill -0 "$watchdog" 2>/dev/null; then
		[[ -e $job/booted ]] || fail 124 "the $kernel guest did not boot in time"
		fail 124 "timed out after $timeout seconds; --timeout gives more"
	fi
	[[ -s $job/trouble ]] && die "$(<"$job/trouble")"
	[[ -s $job/status ]] || fail 125 "the $kernel guest stopped before the command ended"
	exit "$(<"$job/status")"
}
