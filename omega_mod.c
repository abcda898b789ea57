// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Load and unload: parameters, the default fabric and /dev/omega. */
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/cdev.h>
#include <linux/module.h>

#include "dev/fops.h"
#include "dev/net/net.h"
#include "dev/sysfs.h"

static struct omega_network network = { .ports = 8, .radix = 2 };
static unsigned int link_mbps = 32;

module_param_named(ports, network.ports, uint, 0444);
MODULE_PARM_DESC(ports, "Ports of the default fabric: a power of two, 2 to 65536 (default 8)");
module_param_named(radix, network.radix, uint, 0444);
MODULE_PARM_DESC(radix, "Inputs of a switch: 2, 4, 8 or 16, at most ports (default 2)");
module_param_named(extra_stages, network.extra_stages, uint, 0444);
MODULE_PARM_DESC(extra_stages, "Stages added in front, to give each pair more paths (default 0)");
module_param(link_mbps, uint, 0444);
MODULE_PARM_DESC(link_mbps, "First rate of its links in Mbit/s, or 0 for no pacing (default 32)");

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
	if (link_mbps > OMEGA_MAX_LINK_MBPS) {
		pr_err("link_mbps=%u: must be at most %u, or 0 for no pacing\n",
		       link_mbps, OMEGA_MAX_LINK_MBPS);
		return -EINVAL;
	}
	return 0;
}

static int __init make_default(const struct omega_geometry *geo)
{
	int err;

	omega_default = omega_instance_new(geo, NULL);
	if (IS_ERR(omega_default)) {
		pr_err("ports=%u: no room for %zu KiB; the module may take %lu KiB\n",
		       network.ports, omega_fabric_size(geo) >> 10,
		       omega_module_budget.limit >> 10);
		return PTR_ERR(omega_default);
	}
	err = omega_instance_publish(omega_default, OMEGA_DEFAULT_FABRIC, link_mbps, omega_devt);
	if (err)
		omega_instance_put(omega_default);
	return err;
}

static int __init omega_init(void)
{
	struct omega_geometry geo;
	int err;

	omega_accounts_init();
	err = check_parameters(&geo) ?: alloc_chrdev_region(&omega_devt, 0, 1, "omega");
	if (err)
		return err;

	err = omega_sysfs_init();
	if (err)
		goto err_region;

	err = make_default(&geo);
	if (err)
		goto err_sysfs;

	err = omega_net_register();
	if (err)
		goto err_default;

	/* Last, since a file that was opened could not be taken back on failure. */
	cdev_init(&omega_cdev, &omega_file_operations);
	omega_cdev.owner = THIS_MODULE;
	err = cdev_add(&omega_cdev, omega_devt, 1);
	if (err)
		goto err_net;

	pr_info("%u ports, radix %u, %u stages\n", network.ports, network.radix, geo.stages);
	return 0;

err_net:
	omega_net_unregister();
err_default:
	omega_instance_put(omega_default);
err_sysfs:
	omega_sysfs_exit();
err_region:
	unregister_chrdev_region(omega_devt, 1);
	return err;
}

static void __exit omega_exit(void)
{
	cdev_del(&omega_cdev);
	omega_net_unregister();
	omega_instance_put(omega_default);
	omega_sysfs_exit();
	unregister_chrdev_region(omega_devt, 1);
	WARN_ON(atomic_long_read(&omega_module_budget.used));
}

module_init(omega_init);
module_exit(omega_exit);

MODULE_DESCRIPTION("Emulated Omega multistage interconnection network");
MODULE_LICENSE("Dual MIT/GPL");
MODULE_VERSION(OMEGA_RELEASE);
