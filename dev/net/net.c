// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The hosts' ioctls, and the start and end of a fabric's live network. */
#include <linux/kthread.h>
#include <linux/nsproxy.h>

#include "core/stages.h"
#include "dev/file.h"
#include "dev/instance.h"
#include "dev/net/net.h"
#include "dev/net/state.h"
#include "sim/step.h"

#define RULE_FLAGS	(OMEGA_SIM_OUTPUT_QUEUES | OMEGA_SIM_INSTANT_CREDIT | OMEGA_SIM_DAMQ)

static const struct omega_rules default_rules = {
	.cell = OMEGA_DEFAULT_CELL,
	.flow = OMEGA_SIM_BUFFERED,
	.buffer = OMEGA_DEFAULT_BUFFER,
	.planes = 1,
};

static struct omega_net *need_net(struct omega_instance *instance)
{
	struct omega_net *net = omega_net_of(instance);

	if (net)
		return net;
	net = omega_budget_alloc(&instance->budget, sizeof(*net));
	if (IS_ERR(net))
		return net;

	net->instance = instance;
	net->ports = instance->fabric.geo.network.ports;
	mutex_init(&net->setup);
	mutex_init(&net->stepping);
	spin_lock_init(&net->lock);
	if (cmpxchg(&instance->net, NULL, net))
		omega_budget_free(&instance->budget, net, sizeof(*net));
	return omega_net_of(instance);
}

void omega_net_destroy(struct omega_instance *instance)
{
	omega_budget_free(&instance->budget, instance->net, sizeof(*instance->net));
}

static struct sim *create_sim(struct omega_net *net, const struct omega_rules *rules)
{
	struct omega_fabric *fabric = &net->instance->fabric;
	const struct omega_sim options = {
		.size = sizeof(options),
		.flags = rules->flags,
		.network = fabric->geo.network,
		.flow = rules->flow,
		.length = 1,
		.buffer = rules->buffer,
		.backoff = rules->backoff,
		.seed = 1,
		.planes = rules->planes,
		.lanes = rules->lanes,
	};
	const struct omega_sim_owner owner = {
		.slots = min_t(u32, net->ports, OMEGA_MAX_HOSTS) * OMEGA_NET_WINDOW,
		.context = fabric,
	};

	return omega_sim_create(&options, &owner, &net->instance->budget);
}

static u64 sources_size(const struct omega_net *net)
{
	return (u64)net->ports * sizeof(*net->sources);
}

static int start_network(struct omega_net *net, const struct omega_rules *rules)
	__must_hold(&net->setup)
{
	struct omega_budget *budget = &net->instance->budget;
	struct omega_source *sources;
	struct task_struct *thread;
	int err;

	net->sim = create_sim(net, rules);
	if (IS_ERR(net->sim))
		return PTR_ERR(net->sim);

	sources = omega_budget_alloc(budget, sources_size(net));
	err = PTR_ERR_OR_ZERO(sources);
	if (err)
		goto err_sim;

	thread = kthread_create(omega_net_thread, net, "omega/%s", net->instance->name);
	err = PTR_ERR_OR_ZERO(thread);
	if (err)
		goto err_sources;

	for (u32 port = 0; port < net->ports; port++)
		omega_source_init(&sources[port]);
	net->sources = sources;
	net->rules = *rules;
	net->clock = (struct omega_clock) { .cell = rules->cell };
	net->watchful = false;
	INIT_LIST_HEAD(&net->busy);

	spin_lock_bh(&net->lock);
	timerqueue_init_head(&net->due);
	net->thread = thread;
	spin_unlock_bh(&net->lock);
	wake_up_process(thread);
	return 0;

err_sources:
	omega_budget_free(budget, sources, sources_size(net));
err_sim:
	omega_sim_destroy(net->sim);
	return err;
}

static void stop_network_if_unused(struct omega_net *net)
	__must_hold(&net->setup)
{
	struct task_struct *thread = NULL;

	spin_lock_bh(&net->lock);
	if (!net->hosts)
		swap(thread, net->thread);
	spin_unlock_bh(&net->lock);
	if (!thread)
		return;

	kthread_stop(thread);
	omega_sim_destroy(net->sim);
	for (u32 port = 0; port < net->ports; port++) {
		omega_source_purge(net, &net->sources[port]);
		cond_resched();
	}
	omega_budget_free(&net->instance->budget, net->sources, sources_size(net));
	net->sources = NULL;
	net->rules = (struct omega_rules) {};
}

/* The simulator checks the rest. */
static int check_rules(struct omega_rules *rules)
{
	if (!memchr_inv(rules, 0, sizeof(*rules)))
		return 0;
	if (rules->pad || rules->flags & ~RULE_FLAGS || rules->cell < OMEGA_MIN_CELL)
		return -EINVAL;
	rules->planes = rules->planes ?: 1;
	return rules->cell > OMEGA_MAX_CELL ? -E2BIG : 0;
}

static int agree_on_rules(struct omega_net *net, const struct omega_rules *rules)
	__must_hold(&net->setup)
{
	if (!net->sources)
		return start_network(net, rules->cell ? rules : &default_rules);
	return rules->cell && memcmp(rules, &net->rules, sizeof(*rules)) ? -EBUSY : 0;
}

int omega_host_attach(struct omega_client *client, union omega_arg *arg)
{
	struct omega_file *file = omega_file_of(client);
	struct omega_instance *instance = omega_file_instance(file);
	const u32 ports = instance->fabric.geo.network.ports;
	struct omega_attach *attach = &arg->attach;
	struct omega_net *net;
	int err;

	if (!memchr(attach->name, '\0', sizeof(attach->name)))
		return -EINVAL;
	err = check_rules(&attach->rules);
	if (err)
		return err;
	if (attach->port >= ports)
		return -ERANGE;
	attach->port = array_index_nospec(attach->port, ports);
	if (!ns_capable(current->nsproxy->net_ns->user_ns, CAP_NET_ADMIN))
		return -EPERM;

	net = need_net(instance);
	if (IS_ERR(net))
		return PTR_ERR(net);

	mutex_lock(&net->setup);
	err = agree_on_rules(net, &attach->rules) ?: omega_interface_add(net, file, attach);
	attach->rules = net->rules;
	stop_network_if_unused(net);
	mutex_unlock(&net->setup);
	return err;
}

void omega_net_close(struct omega_file *file)
{
	struct omega_net *net = omega_net_of(omega_file_instance(file));

	if (!net)
		return;
	mutex_lock(&net->setup);
	omega_interface_remove_all(net, file);
	stop_network_if_unused(net);
	mutex_unlock(&net->setup);
}

int omega_host_locate(struct omega_client *client, union omega_arg *arg)
{
	struct omega_instance *instance = omega_file_instance(omega_file_of(client));
	const u32 ports = instance->fabric.geo.network.ports;
	struct omega_locate *locate = &arg->locate;
	struct omega_net *net = omega_net_of(instance);
	int err;

	if (locate->port >= ports)
		return -ERANGE;
	locate->port = array_index_nospec(locate->port, ports);
	if (!net)
		return -ENODEV;

	mutex_lock(&net->setup);
	err = net->sources ? omega_interface_locate(net, locate) : -ENODEV;
	mutex_unlock(&net->setup);
	return err;
}

struct omega_net_counters omega_net_counters(struct omega_instance *instance)
{
	struct omega_net_counters counters = {};
	struct omega_net *net = omega_net_of(instance);

	if (net) {
		mutex_lock(&net->stepping);
		spin_lock_bh(&net->lock);
		counters.packets = net->packets.delivered;
		counters.dropped_packets = net->packets.dropped;
		counters.max_lag_ns = net->lag.max_ns;
		spin_unlock_bh(&net->lock);
		mutex_unlock(&net->stepping);
	}
	return counters;
}

/* Hosts go on sending meanwhile, so the totals, which are read last, may be ahead of the ports. */
static void read_counters(struct omega_net *net, struct omega_traffic *traffic,
			  struct omega_port_traffic *ports)
	__must_hold(&net->stepping)
{
	u64 injected = 0;

	for (u32 port = 0; net->sources && port < net->ports; port++) {
		injected += omega_source_read(net, port, ports ? &ports[port] : NULL);
		omega_pause(port);
	}

	spin_lock_bh(&net->lock);
	traffic->hosts = net->hosts;
	traffic->packets = net->packets;
	traffic->packets.inside = net->queued + injected;
	memcpy(traffic->losses, net->losses, sizeof(net->losses));
	spin_unlock_bh(&net->lock);
}

static void read_traffic(struct omega_net *net, struct omega_traffic *traffic,
			 struct omega_port_traffic *ports, u32 *queues)
{
	mutex_lock(&net->setup);
	mutex_lock(&net->stepping);
	read_counters(net, traffic, ports);
	traffic->rules = net->rules;
	traffic->max_lag_ns = net->lag.max_ns;
	traffic->lag_mbps = net->lag.mbps;
	if (net->sources) {
		traffic->cycles = omega_sim_now(net->sim);
		for (u32 link = 0; queues && link < net->instance->fabric.geo.links; link++) {
			queues[link] = omega_sim_occupancy(net->sim, link);
			omega_pause(link);
		}
	}
	mutex_unlock(&net->stepping);
	mutex_unlock(&net->setup);
}

int omega_host_traffic(struct omega_client *client, union omega_arg *arg)
{
	struct omega_instance *instance = omega_file_instance(omega_file_of(client));
	const struct omega_geometry *geo = &instance->fabric.geo;
	struct omega_traffic *traffic = &arg->traffic;
	struct omega_net *net = omega_net_of(instance);
	struct omega_port_traffic *ports;
	const size_t ports_size = traffic->ports ? geo->network.ports * sizeof(*ports) : 0;
	const size_t queues_size = traffic->queues ? geo->links * sizeof(u32) : 0;
	void *arrays;
	u32 *queues;
	int err;

	arrays = omega_budget_alloc(&client->budget, ports_size + queues_size);
	if (IS_ERR(arrays))
		return PTR_ERR(arrays);
	ports = ports_size ? arrays : NULL;
	queues = queues_size ? arrays + ports_size : NULL;

	memset_startat(traffic, 0, rules);
	if (net)
		read_traffic(net, traffic, ports, queues);

	err = omega_array_out(traffic->ports, ports, ports_size) ?:
	      omega_array_out(traffic->queues, queues, queues_size);
	omega_budget_free(&client->budget, arrays, ports_size + queues_size);
	return err;
}
