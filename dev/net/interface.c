// SPDX-License-Identifier: GPL-2.0 OR MIT
/* A port's network interface: IP with no link layer. */
#include <linux/ethtool.h>
#include <linux/if_arp.h>
#include <linux/ip.h>
#include <linux/ipv6.h>
#include <linux/nsproxy.h>
#include <linux/proc_fs.h>
#include <linux/rtnetlink.h>
#include <net/addrconf.h>
#include <net/dst_metadata.h>
#include <net/ip_tunnels.h>
#include <net/route.h>
#include <net/rtnetlink.h>

#include "dev/file.h"
#include "dev/instance.h"
#include "dev/net/net.h"
#include "dev/net/state.h"

/* More than the buffers of a host's sockets hold, unless there are dozens that flood. */
#define DEFAULT_QUEUE	10000

/* Bytes are neither copied nor summed. Segments are, though, packets of their own. */
#define FEATURES	(NETIF_F_SG | NETIF_F_HW_CSUM | NETIF_F_RXCSUM | NETIF_F_HIGHDMA)

/**
 * struct interface - the private part of a &struct net_device
 * @dev: the rest
 * @net: its fabric's network, which runs for as long as it is registered
 * @port: its port
 * @file: the file that it goes with
 * @node: in &omega_file.interfaces; changed under both RTNL and &omega_net.lock
 * @kept: the namespace that it keeps alive, or NULL
 */
struct interface {
	struct net_device *dev;
	struct omega_net *net;
	u32 port;
	struct omega_file *file;
	struct list_head node;
	struct net *kept;
};

/* Only the route knows the broadcast address of a subnet. */
static bool routed_as_broadcast(const struct sk_buff *skb)
{
	return skb_valid_dst(skb) && skb_dst(skb)->ops->family == AF_INET &&
	       skb_rtable(skb)->rt_flags & RTCF_BROADCAST;
}

/* The low 16 bits of the address, or OMEGA_NONE for anything but unicast IP. */
static u32 destination_tag(struct sk_buff *skb)
{
	if (skb->protocol == htons(ETH_P_IP) && pskb_may_pull(skb, sizeof(struct iphdr))) {
		const struct iphdr *header = (const struct iphdr *)skb->data;

		if (header->version == 4 && !ipv4_is_multicast(header->daddr) &&
		    !ipv4_is_lbcast(header->daddr) && !routed_as_broadcast(skb))
			return ntohl(header->daddr) & 0xffff;
	}
	if (skb->protocol == htons(ETH_P_IPV6) && pskb_may_pull(skb, sizeof(struct ipv6hdr))) {
		const struct ipv6hdr *header = (const struct ipv6hdr *)skb->data;

		if (header->version == 6 && !ipv6_addr_is_multicast(&header->daddr))
			return ntohs(header->daddr.s6_addr16[7]);
	}
	return OMEGA_NONE;
}

/*
 * A packet may wait for any length of time, so it keeps nothing of its namespace but
 * a program's socket. The kernel's own do not keep their namespace alive, and one
 * buffer of theirs serves all hosts.
 */
static void leave_namespace(struct sk_buff *skb)
{
	if (skb->sk && !(sk_fullsock(skb->sk) && skb->sk->sk_net_refcnt))
		skb_orphan(skb);
	skb_scrub_packet(skb, true);
	skb->priority = 0;
	skb_reset_mac_header(skb);
}

static netdev_tx_t interface_xmit(struct sk_buff *skb, struct net_device *dev)
{
	const struct interface *interface = netdev_priv(dev);
	const u32 dst = destination_tag(skb), ports = interface->net->ports;

	skb_tx_timestamp(skb);
	leave_namespace(skb);
	omega_source_send(interface->net, interface->port,
			  dst < ports ? array_index_nospec(dst, ports) : OMEGA_NONE, skb);
	return NETDEV_TX_OK;
}

static int interface_init(struct net_device *dev)
{
	struct interface *interface = netdev_priv(dev);
	struct omega_net *net = interface->net;
	struct omega_source *source = &net->sources[interface->port];

	if (rtnl_dereference(source->dev))
		return -EADDRINUSE;
	if (net->hosts == OMEGA_MAX_HOSTS)
		return -E2BIG;

	if (interface->kept)
		get_net(interface->kept);
	spin_lock_bh(&net->lock);
	list_add(&interface->node, &interface->file->interfaces);
	rcu_assign_pointer(source->dev, dev);
	net->hosts++;
	spin_unlock_bh(&net->lock);
	return 0;
}

/* Its packets go on without it. Once it is off the list, its file and @net may end. */
static void interface_uninit(struct net_device *dev)
{
	struct interface *interface = netdev_priv(dev);
	struct omega_net *net = interface->net;

	if (interface->kept)
		put_net(interface->kept);
	spin_lock_bh(&net->lock);
	list_del(&interface->node);
	RCU_INIT_POINTER(net->sources[interface->port].dev, NULL);
	net->hosts--;
	spin_unlock_bh(&net->lock);
}

/* A link-local address would end in no port, and solicit routers by multicast. */
static int interface_open(struct net_device *dev)
{
	struct inet6_dev *ipv6 = __in6_dev_get(dev);

	if (ipv6)
		WRITE_ONCE(ipv6->cnf.addr_gen_mode, IN6_ADDR_GEN_MODE_NONE);
	netif_start_queue(dev);
	return 0;
}

static int interface_port_name(struct net_device *dev, char *name, size_t size)
{
	const struct interface *interface = netdev_priv(dev);

	snprintf(name, size, "port%u", interface->port);
	return 0;
}

static const struct net_device_ops interface_ops = {
	.ndo_init		= interface_init,
	.ndo_uninit		= interface_uninit,
	.ndo_open		= interface_open,
	.ndo_start_xmit		= interface_xmit,
	.ndo_get_phys_port_name	= interface_port_name,
};

static int interface_settings(struct net_device *dev, struct ethtool_link_ksettings *settings)
{
	const struct interface *interface = netdev_priv(dev);

	settings->base.speed = READ_ONCE(interface->net->instance->link_mbps) ?: SPEED_UNKNOWN;
	settings->base.duplex = DUPLEX_FULL;
	settings->base.port = PORT_OTHER;
	return 0;
}

static const struct ethtool_ops interface_ethtool_ops = {
	.get_link		= ethtool_op_get_link,
	.get_link_ksettings	= interface_settings,
	.get_ts_info		= ethtool_op_get_ts_info,
};

/* With these, an interface ends with its namespace. Netlink can delete one, but not make one. */
static struct rtnl_link_ops interface_link_ops = {
	.kind		= "omega",
	.dellink	= unregister_netdevice_queue,
};

static void interface_setup(struct net_device *dev)
{
	dev->netdev_ops = &interface_ops;
	dev->ethtool_ops = &interface_ethtool_ops;
	dev->header_ops = &ip_tunnel_header_ops;
	dev->rtnl_link_ops = &interface_link_ops;
	dev->type = ARPHRD_NONE;
	dev->flags = IFF_POINTOPOINT | IFF_NOARP;
	dev->priv_flags |= IFF_NO_QUEUE | IFF_DISABLE_NETPOLL;
	dev->features = FEATURES;
	dev->hw_features = FEATURES;
	dev->tx_queue_len = DEFAULT_QUEUE;
	dev->mtu = ETH_DATA_LEN;
	dev->min_mtu = ETH_MIN_MTU;
	dev->max_mtu = ETH_MAX_MTU;
	netif_keep_dst(dev);
}

int omega_interface_add(struct omega_net *net, struct omega_file *file, struct omega_attach *attach)
{
	const char *name = attach->name[0] ? attach->name : "omega%d";
	struct interface *interface;
	struct net_device *dev;
	int err;

	dev = alloc_netdev(sizeof(*interface), name,
			   strchr(name, '%') ? NET_NAME_ENUM : NET_NAME_USER, interface_setup);
	if (!dev)
		return -ENOMEM;
	dev_net_set(dev, current->nsproxy->net_ns);
	interface = netdev_priv(dev);
	*interface = (struct interface) {
		.dev = dev,
		.net = net,
		.port = attach->port,
		.file = file,
		.kept = attach->flags & OMEGA_ATTACH_KEEP ? dev_net(dev) : NULL,
	};

	rtnl_lock();
	err = register_netdevice(dev);
	if (!err) {
		dev->needs_free_netdev = true;
		attach->ifindex = dev->ifindex;
		strscpy_pad(attach->name, dev->name, sizeof(attach->name));
	}
	rtnl_unlock();
	if (err)
		free_netdev(dev);
	return err;
}

/* All at once, as each removal waits for RCU. */
void omega_interface_remove_all(struct omega_net *net, struct omega_file *file)
{
	struct interface *interface;
	LIST_HEAD(doomed);
	bool none;

	spin_lock_bh(&net->lock);
	none = list_empty(&file->interfaces);
	spin_unlock_bh(&net->lock);
	if (none)
		return;

	rtnl_lock();
	list_for_each_entry(interface, &file->interfaces, node)
		unregister_netdevice_queue(interface->dev, &doomed);
	unregister_netdevice_many(&doomed);
	rtnl_unlock();
}

int omega_interface_locate(struct omega_net *net, struct omega_locate *locate)
{
	struct net *space = NULL;
	struct net_device *dev;
	int fd = -EPERM;

	rtnl_lock();
	dev = rtnl_dereference(net->sources[locate->port].dev);
	if (dev)
		space = maybe_get_net(dev_net(dev));
	rtnl_unlock();
	if (!space)
		return -ENODEV;

	if (ns_capable(space->user_ns, CAP_NET_ADMIN))
		fd = open_related_ns(&space->ns, get_net_ns);
	put_net(space);
	locate->netns = fd;
	return min(fd, 0);
}

int omega_net_register(void)
{
	return rtnl_link_register(&interface_link_ops);
}

void omega_net_unregister(void)
{
	rtnl_link_unregister(&interface_link_ops);
}
