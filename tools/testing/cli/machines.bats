#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0 OR MIT
# omegactl machines, and the presets.

load simulate

@test "every parameter says where it comes from" {
	omegactl machines --json | holds '.[0].machines |
		map(.name) == ["butterfly", "cedar", "rp3", "rp3-combining", "ultracomputer"] and
		([.[].parameters[].origin] | unique) == ["assumed", "fitted", "published"]'
	run -0 omegactl machines CEDAR
	has "$output" 'Illinois Cedar' 'cycle-ns       85        assumed'
	is "$(omegactl machines --csv | cut -d, -f1 | uniq | xargs)" \
		'name butterfly cedar rp3 rp3-combining ultracomputer'
	refused 'butterfly, cedar' machines cray
}

@test "each preset runs at full size, and is the same as typing its parameters" {
	for name in $(omegactl machines --json | jq -r '.machines[].name'); do
		mapfile -t typed < <(omegactl machines "$name" --json |
			jq -r '.machines[].parameters[] | "--\(.option)=\(.value)"')
		is "$(repeatable sim --machine "$name" --cycles 300 | jq -c 'del(.options.machine)')" \
			"$(repeatable sim "${typed[@]}" --cycles 300 | jq -c 'del(.options.machine)')"
		simulates '.packets.delivered > 0 and .mbps > 0 and .network_latency_us > 0' \
			--machine "$name" --cycles 300
	done
}

@test "an idle remote access on the Butterfly takes 4 microseconds" {
	simulates '.latency_us == 4 and (.mbps / .accepted | near(32; 1e-6))' \
		--machine Butterfly --sources 1
}

@test "an option overrides its preset, wherever it stands" {
	simulates '.network.ports == 16 and .network.extra_stages == 0 and
		.options.outstanding == null and .options.flow == "retry"' \
		--ports 16 --extra-stages 0 --machine butterfly --outstanding none
	simulates '.memory == null' --machine cedar --memory off
}

@test "a preset's parameters give way to another flow control, but the user's do not" {
	simulates '.options | .memory and .buffer == null and .combining == null' \
		--machine rp3-combining --flow retry
	simulates '.options | .memory == false and .backoff == null' --machine butterfly --flow drop
	refused 'only to --flow retry' sim --machine butterfly --flow buffered --backoff 3
	refused 'only to --flow buffered' sim --machine butterfly --buffer 3
}
