// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The fabric that a command works on, and its faults. */
#include <stdlib.h>
#include <string.h>

#include "fabric/target.h"
#include "output/names.h"
#include "output/output.h"
#include "parse/values.h"

/* Switches sort just before their own outputs. */
static int compare_faults(const void *a, const void *b, void *wiring)
{
	uint32_t first[2], count[2];

	omega_wiring_fault_links(wiring, a, &first[0], &count[0]);
	omega_wiring_fault_links(wiring, b, &first[1], &count[1]);
	return first[0] != first[1] ? (int)(first[0] - first[1]) : (int)(count[1] - count[0]);
}

static void sort_faults(struct target *target)
{
	struct omega_fault *faults = target->faults;
	uint32_t kept = 0;

	qsort_r(faults, target->fault_count, sizeof(*faults), compare_faults,
		(void *)target->wiring);
	for (uint32_t i = 0; i < target->fault_count; i++)
		if (!kept || memcmp(&faults[kept - 1], &faults[i], sizeof(*faults)))
			faults[kept++] = faults[i];
	target->fault_count = kept;
}

void target_read_faults(struct target *target)
{
	free(target->faults);
	target->faults = omega_get_faults(target->session, &target->fault_count);
	if (!target->faults)
		session_die("list the faults");
	sort_faults(target);
}

bool target_has_fault(const struct target *target, const struct omega_fault *fault)
{
	uint32_t low = 0, high = target->fault_count;

	while (low < high) {
		const uint32_t middle = (low + high) / 2;
		const int order = compare_faults(fault, &target->faults[middle],
						 (void *)target->wiring);

		if (!order)
			return true;
		if (order < 0)
			high = middle;
		else
			low = middle + 1;
	}
	return false;
}

static void read_options(struct target *target, const struct network_options *options)
{
	const struct omega_network network = network_choose(options);

	target->wiring = network_wiring(&network, options->topology);
	target->engine = options->engine;
	target->faults = parse_faults("--fault", options->faults, options->fault_count,
				      target->wiring, &target->fault_count);
	sort_faults(target);
}

static void set_faults(struct target *target)
{
	const uint32_t count = target->fault_count;
	struct omega_fault *faults __autofree = xcalloc(count, sizeof(*faults));

	for (uint32_t i = 0; i < count; i++)
		faults[i] = omega_relabel_fault(target->wiring, OMEGA_TO_FABRIC, target->faults[i]);
	if (count && omega_set_faults(target->session, 0, faults, count) &&
	    !target_fall_back(target))
		session_die("set the faults");
}

static void open_shared(struct target *target, enum target_kind kind)
{
	const char *otherwise = ";\nwith --ports N the fabric is private, and needs no module";
	struct omega_info info;

	target->session = session_join(kind == TARGET_EITHER ? otherwise : "");
	if (omega_info(target->session, &info))
		session_die("describe the shared fabric");
	target->wiring = network_wiring(&info.network, OMEGA_TOPOLOGY_OMEGA);
	target_read_faults(target);
}

void target_open(struct target *target, const struct network_options *options,
		 enum target_kind kind)
{
	*target = (struct target) {
		.shared = kind == TARGET_SHARED || (kind == TARGET_EITHER && !options->given),
	};
	if (target->shared) {
		open_shared(target, kind);
		return;
	}

	session_refuse_fabric();
	read_options(target, options);
	target->session = session_open(kind == TARGET_NO_FABRIC ? NULL : &target->wiring->network,
				       target->engine);
	if (kind != TARGET_NO_FABRIC)
		set_faults(target);
}

void target_create(struct target *target, const struct network_options *options, const char *name,
		   uint32_t mbps)
{
	if (options->engine == OMEGA_ENGINE_EMBEDDED)
		die("a shared fabric lives in the kernel; leave out --engine embedded");
	*target = (struct target) { .shared = true };
	read_options(target, options);
	target->session = session_create(name, &target->wiring->network, mbps);
	set_faults(target);
}

bool target_fall_back(struct target *target)
{
	if (target->shared || !session_outgrew_kernel(target->session, target->engine))
		return false;
	omega_close(target->session);
	target->session = session_open(&target->wiring->network, OMEGA_ENGINE_EMBEDDED);
	set_faults(target);
	return true;
}

void target_close(struct target *target)
{
	omega_close(target->session);
	omega_wiring_free(target->wiring);
	users_free(&target->users);
	free(target->faults);
}

void out_target(const struct target *target)
{
	const char *engine = name_engine(omega_engine(target->session));
	const char *fabric = target->shared ? "shared" : "private";
	const char *name = target->shared ? omega_name(target->session) : NULL;
	const struct omega_wiring *wiring = target->wiring;
	const enum omega_topology topology = omega_wiring_topology(wiring);

	out_text("%s fabric ", fabric);
	if (name && strcmp(name, OMEGA_DEFAULT_FABRIC))
		out_text("%s ", name);
	out_text("(%s): %s\n", engine, name_network(wiring).text);
	OUT_FIELDS(F_STRING("engine", NULL, engine),
		   F_STRING("fabric", NULL, fabric),
		   F_STRING(name ? "fabric_name" : NULL, NULL, name),
		   F_UINT("network.ports", NULL, wiring->network.ports),
		   F_UINT("network.radix", NULL, wiring->network.radix),
		   F_UINT("network.stages", NULL, wiring->stages),
		   F_UINT("network.extra_stages", NULL, wiring->network.extra_stages),
		   F_STRING(topology == OMEGA_TOPOLOGY_OMEGA ? NULL : "topology", NULL,
			    omega_topology_name(topology)));
}
