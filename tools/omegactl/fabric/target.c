// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Opening the fabric that a command works on, and saying why it does not open. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "fabric/target.h"
#include "output/names.h"
#include "output/output.h"
#include "parse/values.h"

#define OLD_MODULE \
	"the loaded omega module is older than this omegactl;\nreload it with 'sudo rmmod omega && sudo modprobe omega'"

void session_die(const char *action)
{
	switch (errno) {
	case EPERM:
		die("cannot %s: that needs CAP_SYS_ADMIN;\n"
		    "run it with sudo, or use --fault on a private fabric",
		    action);
	case ENOTTY:
		die("cannot %s: " OLD_MODULE, action);
	case ENOMEM:
		die("cannot %s: out of memory, or past a limit that 'omegactl info' shows;\n"
		    "try a smaller network",
		    action);
	default:
		die_errno("cannot %s", action);
	}
}

/* @otherwise is how this command could do without the module. */
static struct omega *open_or_explain(const struct omega_network *network, enum omega_engine engine,
				     const char *otherwise)
{
	struct omega *session = omega_open(network, engine);

	if (session)
		return session;
	switch (errno) {
	case ENOENT:
	case ENODEV:
	case ENXIO:
		die("the omega module is not loaded (no " OMEGA_DEVICE ");\n"
		    "load it with 'sudo modprobe omega' or 'sudo insmod omega.ko'%s", otherwise);
	case EACCES:
	case EPERM:
		die("no permission to open " OMEGA_DEVICE ";\n"
		    "join group omega with 'sudo usermod -aG omega $USER' and log in again, or use sudo%s",
		    otherwise);
	case EPROTO:
	case ENOTTY:
		die(OLD_MODULE "%s", otherwise);
	default:
		session_die(network ? "make a private fabric" : "open " OMEGA_DEVICE);
	}
}

struct omega *session_open(const struct omega_network *network, enum omega_engine engine)
{
	return open_or_explain(network, engine, ";\nwith --engine embedded no module is needed");
}

static void open_shared(struct target *target, enum target_kind kind, struct omega_network *network)
{
	const char *otherwise = ";\nwith --ports N the fabric is private, and needs no module";
	struct omega_info info;

	target->session = open_or_explain(NULL, OMEGA_ENGINE_KERNEL,
					  kind == TARGET_EITHER ? otherwise : "");
	if (omega_info(target->session, &info))
		session_die("describe the shared fabric");
	*network = info.network;
}

/* Switches sort just before their own outputs. */
static int compare_faults(const void *a, const void *b, void *wiring)
{
	uint32_t first[2], count[2];

	omega_wiring_fault_links(wiring, a, &first[0], &count[0]);
	omega_wiring_fault_links(wiring, b, &first[1], &count[1]);
	return first[0] != first[1] ? (int)(first[0] - first[1]) : (int)(count[1] - count[0]);
}

uint32_t faults_sort(struct omega_fault *faults, uint32_t count, const struct omega_wiring *wiring)
{
	uint32_t kept = 0;

	qsort_r(faults, count, sizeof(*faults), compare_faults, (void *)wiring);
	for (uint32_t i = 0; i < count; i++)
		if (!kept || memcmp(&faults[kept - 1], &faults[i], sizeof(*faults)))
			faults[kept++] = faults[i];
	return kept;
}

void target_read_faults(struct target *target)
{
	free(target->faults);
	target->faults = omega_get_faults(target->session, &target->fault_count);
	if (!target->faults)
		session_die("list the faults");
	faults_sort(target->faults, target->fault_count, target->wiring);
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

void target_open(struct target *target, const struct network_options *options,
		 enum target_kind kind)
{
	struct omega_network network;

	*target = (struct target) {
		.shared = kind == TARGET_SHARED || (kind == TARGET_EITHER && !options->given),
	};
	if (target->shared)
		open_shared(target, kind, &network);
	else
		network = network_choose(options);
	target->wiring = omega_wiring_new(&network);
	if (!target->wiring)
		die_errno("cannot describe the network");

	if (target->shared) {
		target_read_faults(target);
		return;
	}

	target->faults = parse_faults("--fault", options->faults, options->fault_count,
				      target->wiring, &target->fault_count);
	target->fault_count = faults_sort(target->faults, target->fault_count, target->wiring);
	target->session = session_open(kind == TARGET_NO_FABRIC ? NULL : &network, options->engine);
	if (kind != TARGET_NO_FABRIC && target->fault_count &&
	    omega_set_faults(target->session, 0, target->faults, target->fault_count))
		session_die("set the faults");
}

void target_close(struct target *target)
{
	omega_close(target->session);
	omega_wiring_free(target->wiring);
	free(target->faults);
}

void out_target(const struct target *target)
{
	const char *engine = name_engine(omega_engine(target->session));
	const char *fabric = target->shared ? "shared" : "private";
	const struct omega_wiring *wiring = target->wiring;

	out_text("%s fabric (%s): %s\n", fabric, engine, name_network(wiring).text);
	OUT_FIELDS(F_STRING("engine", NULL, engine),
		   F_STRING("fabric", NULL, fabric),
		   F_UINT("network.ports", NULL, wiring->network.ports),
		   F_UINT("network.radix", NULL, wiring->network.radix),
		   F_UINT("network.stages", NULL, wiring->stages),
		   F_UINT("network.extra_stages", NULL, wiring->network.extra_stages));
}
