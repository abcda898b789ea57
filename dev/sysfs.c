// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <linux/device.h>

#include "core/snapshot.h"
#include "dev/compat.h"
#include "dev/net/net.h"
#include "dev/sysfs.h"

/* A file whose value is found by @index: an offset in a struct, or a stage. */
struct omega_attribute {
	struct device_attribute dev_attr;
	size_t index;
};

#define OMEGA_ATTR(_name, _show, _index) \
	(&(&(struct omega_attribute) { __ATTR(_name, 0444, _show, NULL), _index })->dev_attr.attr)
#define GEOMETRY(member)	offsetof(struct omega_geometry, member)
#define COUNTER(member)		offsetof(struct omega_view, member)
#define TOTAL(member)		offsetof(struct omega_post, member)
#define NET(member)		offsetof(struct omega_net_counters, member)

static struct omega_instance *instance_of(const struct device *dev)
{
	return dev_get_drvdata(dev);
}

static size_t index_of(struct device_attribute *attr)
{
	return container_of(attr, struct omega_attribute, dev_attr)->index;
}

static ssize_t geometry_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	const u32 *value = (const void *)&instance_of(dev)->fabric.geo + index_of(attr);

	return sysfs_emit(buf, "%u\n", *value);
}

static ssize_t link_mbps_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	return sysfs_emit(buf, "%u\n", READ_ONCE(instance_of(dev)->link_mbps));
}

static ssize_t link_mbps_store(struct device *dev, struct device_attribute *attr, const char *buf,
			       size_t count)
{
	unsigned int mbps;

	if (!omega_instance_obeys(instance_of(dev)))
		return -EPERM;
	if (kstrtouint(buf, 10, &mbps) || mbps > OMEGA_MAX_LINK_MBPS)
		return -EINVAL;
	WRITE_ONCE(instance_of(dev)->link_mbps, mbps);
	omega_net_changed(instance_of(dev));
	return count;
}
static DEVICE_ATTR_RW(link_mbps);

static struct attribute *top_attrs[] = {
	OMEGA_ATTR(ports, geometry_show, GEOMETRY(network.ports)),
	OMEGA_ATTR(radix, geometry_show, GEOMETRY(network.radix)),
	OMEGA_ATTR(extra_stages, geometry_show, GEOMETRY(network.extra_stages)),
	OMEGA_ATTR(stages, geometry_show, GEOMETRY(stages)),
	&dev_attr_link_mbps.attr,
	NULL
};

static ssize_t counter_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	struct omega_view view = {};
	const u64 *value = (const void *)&view + index_of(attr);

	omega_fabric_snapshot(&instance_of(dev)->fabric, NULL, &view);
	return sysfs_emit(buf, "%llu\n", *value);
}

static ssize_t total_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	struct omega_instance *instance = instance_of(dev);
	const u64 *total = (const void *)&instance->post + index_of(attr);
	u64 value;

	mutex_lock(&instance->lock);
	value = *total;
	mutex_unlock(&instance->lock);
	return sysfs_emit(buf, "%llu\n", value);
}

static ssize_t net_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	const struct omega_net_counters counters = omega_net_counters(instance_of(dev));
	const u64 *value = (const void *)&counters + index_of(attr);

	return sysfs_emit(buf, "%llu\n", *value);
}

static struct attribute *statistics_attrs[] = {
	OMEGA_ATTR(requests, counter_show, COUNTER(counters.requests)),
	OMEGA_ATTR(granted, counter_show, COUNTER(counters.granted)),
	OMEGA_ATTR(blocked, counter_show, COUNTER(counters.blocked)),
	OMEGA_ATTR(unreachable, counter_show, COUNTER(counters.unreachable)),
	OMEGA_ATTR(withdrawn, counter_show, COUNTER(counters.withdrawn)),
	OMEGA_ATTR(released, counter_show, COUNTER(counters.released)),
	OMEGA_ATTR(active, counter_show, COUNTER(counters.active)),
	OMEGA_ATTR(waited, counter_show, COUNTER(waited)),
	OMEGA_ATTR(wait_ns, counter_show, COUNTER(wait_ns)),
	OMEGA_ATTR(messages, total_show, TOTAL(messages)),
	OMEGA_ATTR(bytes, total_show, TOTAL(bytes)),
	OMEGA_ATTR(dropped_bytes, total_show, TOTAL(dropped_bytes)),
	OMEGA_ATTR(packets, net_show, NET(packets)),
	OMEGA_ATTR(dropped_packets, net_show, NET(dropped_packets)),
	OMEGA_ATTR(max_lag_ns, net_show, NET(max_lag_ns)),
	NULL
};

static struct omega_stage_state stage_state(struct device *dev, struct device_attribute *attr)
{
	struct omega_stage_state stages[OMEGA_MAX_STAGES];
	struct omega_view view = { .stages = stages };

	omega_fabric_snapshot(&instance_of(dev)->fabric, NULL, &view);
	return stages[index_of(attr)];
}

static ssize_t blocked_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	return sysfs_emit(buf, "%llu\n", stage_state(dev, attr).blocked);
}

static ssize_t busy_links_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	return sysfs_emit(buf, "%u\n", stage_state(dev, attr).busy_links);
}

static ssize_t waited_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	u64 waited[OMEGA_MAX_STAGES];
	struct omega_view view = { .stage_waited = waited };

	omega_fabric_snapshot(&instance_of(dev)->fabric, NULL, &view);
	return sysfs_emit(buf, "%llu\n", waited[index_of(attr)]);
}

static const struct attribute_group top_group = { .attrs = top_attrs };
static const struct attribute_group statistics_group = {
	.name = "statistics",
	.attrs = statistics_attrs,
};

/* All instances share these, and each shows as many as it has stages. */
static struct stage_directory {
	char name[sizeof("stage255")];
	struct omega_attribute blocked;
	struct omega_attribute busy_links;
	struct omega_attribute waited;
	struct attribute *attrs[4];
	struct attribute_group group;
} stage_directories[OMEGA_MAX_STAGES];

static void __init init_stage_directory(struct stage_directory *dir, u8 stage)
{
	*dir = (struct stage_directory) {
		.blocked = { __ATTR_RO(blocked), stage },
		.busy_links = { __ATTR_RO(busy_links), stage },
		.waited = { __ATTR_RO(waited), stage },
		.attrs = {
			&dir->blocked.dev_attr.attr, &dir->busy_links.dev_attr.attr,
			&dir->waited.dev_attr.attr,
		},
		.group = { .name = dir->name, .attrs = dir->attrs },
	};
	snprintf(dir->name, sizeof(dir->name), "stage%u", stage);
}

/* So that the maker can open link_mbps to write. */
static void get_ownership(OMEGA_CLASS_CONST struct device *dev, kuid_t *uid, kgid_t *gid)
{
	*uid = instance_of(dev)->maker;
}

static struct class omega_class = { .name = "omega", .get_ownership = get_ownership };

int __init omega_sysfs_init(void)
{
	for (u32 stage = 0; stage < OMEGA_MAX_STAGES; stage++)
		init_stage_directory(&stage_directories[stage], stage);
	return class_register(&omega_class);
}

void omega_sysfs_exit(void)
{
	class_unregister(&omega_class);
}

int omega_sysfs_add(struct omega_instance *instance, dev_t devt)
{
	const struct attribute_group **group = instance->groups;
	struct device *device;

	*group++ = &top_group;
	*group++ = &statistics_group;
	for (u32 stage = 0; stage < instance->fabric.geo.stages; stage++)
		*group++ = &stage_directories[stage].group;

	device = device_create_with_groups(&omega_class, NULL, devt, instance, instance->groups,
					   "%s", instance->name);
	if (!IS_ERR(device))
		instance->device = device;
	return PTR_ERR_OR_ZERO(device);
}

/* Returns once nobody is reading its files. */
void omega_sysfs_remove(struct omega_instance *instance)
{
	device_unregister(instance->device);
}
