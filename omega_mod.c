// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Load and unload: parameters, the shared fabric, the class and /dev/omega. */
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/cdev.h>
#include <linux/device.h>
#include <linux/mm.h>
#include <linux/module.h>

#include "dev/device.h"

struct omega_device omega_dev = {
	.waiters = __WAIT_QUEUE_HEAD_INITIALIZER(omega_dev.waiters),
	.link_mbps = 32,
	.lock = __SPIN_LOCK_UNLOCKED(omega_dev.lock),
	.stalled = __WAIT_QUEUE_HEAD_INITIALIZER(omega_dev.stalled),
};

static struct omega_network network = { .ports = 8, .radix = 2 };

module_param_named(ports, network.ports, uint, 0444);
MODULE_PARM_DESC(ports, "Ports of the shared fabric: a power of two, 2 to 65536 (default 8)");
module_param_named(radix, network.radix, uint, 0444);
MODULE_PARM_DESC(radix, "Inputs of a switch: 2, 4, 8 or 16, at most ports (default 2)");
module_param_named(extra_stages, network.extra_stages, uint, 0444);
MODULE_PARM_DESC(extra_stages, "Stages added in front, to give each pair more paths (default 0)");
module_param_named(link_mbps, omega_dev.link_mbps, uint, 0444);
MODULE_PARM_DESC(link_mbps, "Rate of messages in Mbit/s, or 0 for no pacing (default 32)");

static struct class omega_class = { .name = "omega" };
static struct cdev omega_cdev;
static dev_t omega_devt;

/* The geometry has the rules. Trying one more parameter at a time finds the bad one. */
static int __init check_parameters(struct omega_geometry *geo)
{
	struct omega_network trial = { .ports = network.ports, .radix = 2 };

	if (omega_geometry_init(geo, &trial)) {
		pr_err("ports=%u: must be a power of two from 2 to %u\n", network.ports,
		       OMEGA_MAX_PORTS);
		return -EINVAL;
	}
	trial.radix = network.radix;
	if (omega_geometry_init(geo, &trial)) {
		pr_err("radix=%u: must be 2, 4, 8 or 16, and at most ports (%u)\n", network.radix,
		       network.ports);
		return -EINVAL;
	}
	if (omega_geometry_init(geo, &network)) {
		while (!omega_geometry_init(geo, &trial))
			trial.extra_stages++;
		pr_err("extra_stages=%u: must be at most %u with %u ports of radix %u\n",
		       network.extra_stages, trial.extra_stages - 1, network.ports, network.radix);
		return -EINVAL;
	}
	if (omega_dev.link_mbps > OMEGA_MAX_LINK_MBPS) {
		pr_err("link_mbps=%u: must be at most %u, or 0 for no pacing\n",
		       omega_dev.link_mbps, OMEGA_MAX_LINK_MBPS);
		return -EINVAL;
	}
	return 0;
}

static size_t ports_size(void)
{
	return network.ports * sizeof(*omega_dev.ports);
}

static int __init create_fabric(const struct omega_geometry *geo)
{
	omega_dev.budget.limit = min(totalram_pages() / 4, OMEGA_MODULE_BYTES >> PAGE_SHIFT)
				 << PAGE_SHIFT;

	omega_dev.ports = omega_budget_alloc(&omega_dev.budget, ports_size());
	if (IS_ERR(omega_dev.ports))
		return PTR_ERR(omega_dev.ports);

	omega_dev.fabric = omega_budget_alloc(&omega_dev.budget, omega_fabric_size(geo));
	if (IS_ERR(omega_dev.fabric)) {
		pr_err("ports=%u: no room for %zu KiB; the module may take %lu KiB\n",
		       network.ports, omega_fabric_size(geo) >> 10, omega_dev.budget.limit >> 10);
		omega_budget_free(&omega_dev.budget, omega_dev.ports, ports_size());
		return PTR_ERR(omega_dev.fabric);
	}
	omega_fabric_init(omega_dev.fabric, geo);
	return 0;
}

static void destroy_fabric(void)
{
	omega_budget_free(&omega_dev.budget, omega_dev.fabric,
			  omega_fabric_size(&omega_dev.fabric->geo));
	omega_budget_free(&omega_dev.budget, omega_dev.ports, ports_size());
	WARN_ON(atomic_long_read(&omega_dev.budget.used));
}

static int __init omega_init(void)
{
	struct omega_geometry geo;
	struct device *device;
	int err;

	err = check_parameters(&geo) ?: create_fabric(&geo);
	if (err)
		return err;

	err = alloc_chrdev_region(&omega_devt, 0, 1, "omega");
	if (err)
		goto err_fabric;

	err = class_register(&omega_class);
	if (err)
		goto err_region;

	device = device_create_with_groups(&omega_class, NULL, omega_devt, NULL,
					   omega_sysfs_groups(), "omega");
	err = PTR_ERR_OR_ZERO(device);
	if (err)
		goto err_class;

	/* Last, since a file that was opened could not be taken back on failure. */
	cdev_init(&omega_cdev, &omega_file_operations);
	omega_cdev.owner = THIS_MODULE;
	err = cdev_add(&omega_cdev, omega_devt, 1);
	if (err)
		goto err_device;

	pr_info("%u ports, radix %u, %u stages\n", network.ports, network.radix, geo.stages);
	return 0;

err_device:
	device_destroy(&omega_class, omega_devt);
err_class:
	class_unregister(&omega_class);
err_region:
	unregister_chrdev_region(omega_devt, 1);
err_fabric:
	destroy_fabric();
	return err;
}

static void __exit omega_exit(void)
{
	cdev_del(&omega_cdev);
	device_destroy(&omega_class, omega_devt);
	class_unregister(&omega_class);
	unregister_chrdev_region(omega_devt, 1);
	destroy_fabric();
}

module_init(omega_init);
module_exit(omega_exit);

MODULE_DESCRIPTION("Emulated Omega multistage interconnection network");
MODULE_LICENSE("Dual MIT/GPL");
MODULE_VERSION(OMEGA_RELEASE);
