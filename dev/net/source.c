// SPDX-License-Identifier: GPL-2.0 OR MIT
/* A packet's way from its source's queue, through the simulator, to its destination. */
#include <linux/ktime.h>
#include <net/sch_generic.h>

#include "dev/net/state.h"
#include "omega_fabric.h"
#include "sim/step.h"

/* Unsent packets that fill a source, if its interface has a qdisc to keep the rest. */
#define RING	16

/**
 * struct packet - what a buffer's control block holds while it is in the fabric
 * @sent_ns: when its interface was given it
 * @gone: once it is injected, the first cycle by which it can have left its source
 * @src: source port
 * @dst: destination port
 * @left: it is in &omega_source.crossing
 * @fate: &enum omega_sim_fate, or 0 until it arrives
 */
struct packet {
	u64 sent_ns;
	u64 gone;
	u32 src;
	u32 dst;
	bool left;
	u8 fate;
};

static struct packet *packet_of(const struct sk_buff *skb)
{
	BUILD_BUG_ON(sizeof(struct packet) > sizeof(skb->cb));
	return (struct packet *)skb->cb;
}

static u32 cells_of(const struct omega_net *net, const struct sk_buff *skb)
{
	return DIV_ROUND_UP(skb->len, net->rules.cell);
}

static struct net_device *dev_of(struct omega_net *net, const struct omega_source *source)
{
	return rcu_dereference_protected(source->dev, lockdep_is_held(&net->lock));
}

void omega_source_init(struct omega_source *source)
{
	__skb_queue_head_init(&source->queued);
	__skb_queue_head_init(&source->leaving);
	__skb_queue_head_init(&source->crossing);
	timerqueue_init(&source->due);
}

/* Counted from the lists, so that a packet which went astray would show. */
static u32 count_injected(const struct omega_source *source)
{
	return skb_queue_len(&source->leaving) + skb_queue_len(&source->crossing);
}

/* Fills in @traffic, unless it is NULL. Returns how many of the port's packets are injected. */
u32 omega_source_read(struct omega_net *net, u32 port, struct omega_port_traffic *traffic)
{
	const struct omega_source *source = &net->sources[port];
	const u32 injected = count_injected(source);

	lockdep_assert_held(&net->stepping);
	if (traffic) {
		spin_lock_bh(&net->lock);
		*traffic = source->traffic;
		traffic->from.inside = skb_queue_len(&source->queued) + injected;
		traffic->flags = dev_of(net, source) ? OMEGA_PORT_HOST : 0;
		spin_unlock_bh(&net->lock);
	}
	return injected;
}

static void count_losses(struct omega_net *net, struct omega_source *source, enum omega_loss loss,
			 u32 count)
	__must_hold(&net->lock)
{
	source->traffic.from.dropped += count;
	net->packets.dropped += count;
	net->losses[loss] += count;
}

static void count_loss(struct omega_net *net, struct omega_source *source, enum omega_loss loss)
	__must_hold(&net->lock)
{
	count_losses(net, source, loss, 1);
}

static void count_delivery(struct omega_packets *packets, u32 bytes, u32 cells)
{
	packets->delivered++;
	packets->bytes += bytes;
	packets->cells += cells;
}

/* When the next packet of @source is to be injected, if the window stays as it is. */
static u64 next_due(const struct omega_source *source)
{
	const struct sk_buff *skb = skb_peek(&source->queued);

	if (!skb || source->injected == OMEGA_NET_WINDOW)
		return OMEGA_NET_NEVER;
	return source->prompt ? 0 : packet_of(skb)->sent_ns;
}

static void reschedule(struct omega_net *net, struct omega_source *source)
	__must_hold(&net->lock)
{
	const u64 ns = next_due(source);

	if (timerqueue_node_queued(&source->due)) {
		if (source->due.expires == ns)
			return;
		timerqueue_del(&net->due, &source->due);
	}
	if (ns != OMEGA_NET_NEVER) {
		source->due.expires = ns;
		timerqueue_add(&net->due, &source->due);
	}
}

/*
 * What a delivery makes a host send, such as TCP's answer, belongs to the cycle that
 * caused it, however late that cycle was run. So a late thread costs a flow no link
 * time. Any softirq may run on the thread's stack, so @current alone does not tell.
 */
static void enqueue(struct omega_net *net, struct omega_source *source, struct sk_buff *skb)
	__must_hold(&net->lock)
{
	if (current == net->thread && READ_ONCE(net->delivering)) {
		source->prompt = true;
	} else {
		packet_of(skb)->sent_ns = ktime_get_ns();
		omega_net_wake(net, packet_of(skb)->sent_ns + net->patience_ns);
	}
	__skb_queue_tail(&source->queued, skb);
	source->unsent++;
	net->queued++;
	reschedule(net, source);
}

/*
 * Takes @skb from its interface. @dst is OMEGA_NONE if it can go nowhere.
 *
 * The default qdisc of many systems drops what has waited, so an interface has
 * none, and the source keeps the packets: their sockets' buffers hold the senders
 * back. With a qdisc, the source keeps few and stops the queue.
 */
void omega_source_send(struct omega_net *net, u32 src, u32 dst, struct sk_buff *skb)
{
	struct omega_source *source = &net->sources[src];
	struct net_device *dev = skb->dev;
	struct netdev_queue *queue = netdev_get_tx_queue(dev, 0);
	const bool has_qdisc = rcu_dereference_bh(queue->qdisc)->enqueue;
	/* Some senders use their pages again as soon as the packet has left its source. */
	const bool no_memory = skb_orphan_frags(skb, GFP_ATOMIC);

	*packet_of(skb) = (struct packet) { .src = src, .dst = dst };
	/* It may outlive the interface. */
	skb->dev = NULL;

	spin_lock(&net->lock);
	source->traffic.from.sent++;
	net->packets.sent++;
	if (dst == OMEGA_NONE || no_memory ||
	    source->unsent >= max_t(u32, READ_ONCE(dev->tx_queue_len), RING)) {
		count_loss(net, source,
			   dst == OMEGA_NONE ? OMEGA_LOSS_UNROUTABLE : OMEGA_LOSS_OVERFLOW);
		dev->stats.tx_dropped++;
		spin_unlock(&net->lock);
		kfree_skb(skb);
		return;
	}
	dev->stats.tx_packets++;
	dev->stats.tx_bytes += skb->len;
	enqueue(net, source, skb);
	if (has_qdisc && source->unsent >= RING)
		netif_tx_stop_queue(queue);
	spin_unlock(&net->lock);
}

static void count_sent(struct omega_net *net, struct omega_source *source, u32 count)
	__must_hold(&net->lock)
{
	struct net_device *dev = dev_of(net, source);

	source->unsent -= count;
	if (dev && netif_queue_stopped(dev) && source->unsent < RING)
		netif_wake_queue(dev);
}

/* A source's line carries one cell a cycle. With lanes, a packet may pass those before it. */
static void note_injected(struct omega_net *net, struct omega_source *source, struct sk_buff *skb)
	__must_hold(&net->lock)
{
	source->gone = max(source->gone, omega_sim_now(net->sim)) +
		       (net->rules.lanes > 1 ? 1 : cells_of(net, skb));
	packet_of(skb)->gone = source->gone;
	__skb_queue_tail(&source->leaving, skb);
	if (!source->injected++)
		list_add_tail(&source->busy, &net->busy);
}

/* Takes up to @most packets that were sent by @ns. Returns how many. */
static u32 inject_due(struct omega_net *net, struct omega_source *source, u64 ns, u32 most)
	__must_hold(&net->lock)
{
	u32 taken;

	for (taken = 0; taken < most && next_due(source) <= ns; taken++) {
		struct sk_buff *skb = __skb_dequeue(&source->queued);
		const struct packet *packet = packet_of(skb);

		/* Only the packets of hosts that are gone can have used up the slots. */
		if (omega_sim_inject(net->sim, packet->src, packet->dst, cells_of(net, skb),
				     (unsigned long)skb)) {
			count_loss(net, source, OMEGA_LOSS_OVERFLOW);
			count_sent(net, source, 1);
			dev_kfree_skb_irq(skb);
			continue;
		}
		note_injected(net, source, skb);
	}
	if (skb_queue_empty(&source->queued))
		source->prompt = false;
	net->queued -= taken;
	reschedule(net, source);
	return taken;
}

/* Injects the packets that were sent by @ns. Returns when the next one was. */
u64 omega_sources_inject(struct omega_net *net, u64 ns)
{
	struct timerqueue_node *first;
	u32 left = OMEGA_CHUNK;
	u64 next;

	lockdep_assert_held(&net->stepping);
	spin_lock_bh(&net->lock);
	while ((first = timerqueue_getnext(&net->due)) && first->expires <= ns) {
		left -= inject_due(net, container_of(first, struct omega_source, due), ns, left);
		if (!left) {
			spin_unlock_bh(&net->lock);
			cond_resched();
			left = OMEGA_CHUNK;
			spin_lock_bh(&net->lock);
		}
	}
	next = first ? first->expires : OMEGA_NET_NEVER;
	spin_unlock_bh(&net->lock);
	return next;
}

/* The least &packet.gone in the simulator, or OMEGA_SIM_NEVER; or any that is @enough or less. */
u64 omega_sources_first_gone(struct omega_net *net, u64 enough)
{
	const struct omega_source *source;
	u64 first = OMEGA_SIM_NEVER;

	lockdep_assert_held(&net->stepping);
	list_for_each_entry(source, &net->busy, busy) {
		const struct sk_buff *oldest = skb_peek(&source->crossing) ?:
					       skb_peek(&source->leaving);

		first = min(first, packet_of(oldest)->gone);
		if (first <= enough)
			break;
	}
	return first;
}

/*
 * A packet is charged to its socket until it has left the source, as it is until
 * a card reports it sent. Returns how many have, up to @arrived at least.
 */
static u32 complete_sent(struct omega_net *net, struct omega_source *source,
			 const struct packet *arrived)
{
	const u32 waiting = omega_sim_waiting(net->sim, arrived->src);
	u32 sent;

	for (sent = 0; !arrived->left || skb_queue_len(&source->leaving) > waiting; sent++) {
		struct sk_buff *skb = __skb_dequeue(&source->leaving);

		skb_orphan(skb);
		packet_of(skb)->left = true;
		__skb_queue_tail(&source->crossing, skb);
	}
	return sent;
}

/* Returns the interface to give @skb to, or NULL if it is lost. */
static struct net_device *count_fate(struct omega_net *net, struct omega_source *source,
				     const struct sk_buff *skb)
	__must_hold(&net->lock)
{
	const struct packet *packet = packet_of(skb);
	struct omega_source *destination = &net->sources[packet->dst];
	struct net_device *dev = dev_of(net, destination);
	const u32 cells = cells_of(net, skb);

	if (packet->fate != OMEGA_SIM_DELIVERED) {
		count_loss(net, source, packet->fate == OMEGA_SIM_DROPPED ? OMEGA_LOSS_CONFLICT :
									    OMEGA_LOSS_FAULT);
		return NULL;
	}
	if (!dev || !netif_running(dev)) {
		count_loss(net, source, OMEGA_LOSS_NO_HOST);
		return NULL;
	}
	count_delivery(&source->traffic.from, skb->len, cells);
	count_delivery(&net->packets, skb->len, cells);
	destination->traffic.received++;
	destination->traffic.received_bytes += skb->len;
	dev->stats.rx_packets++;
	dev->stats.rx_bytes += skb->len;
	return dev;
}

/* Moves to @ended the packets for @dst that have arrived, up to the first that has not. */
static void take_in_order(struct omega_net *net, struct omega_source *source, u32 dst,
			  struct sk_buff_head *ended)
	__must_hold(&net->lock)
{
	struct sk_buff *skb, *next;

	skb_queue_walk_safe(&source->crossing, skb, next) {
		if (packet_of(skb)->dst != dst)
			continue;
		if (!packet_of(skb)->fate)
			return;
		__skb_unlink(skb, &source->crossing);
		if (!--source->injected)
			list_del(&source->busy);
		skb->dev = count_fate(net, source, skb);
		__skb_queue_tail(ended, skb);
	}
}

void omega_source_arrive(struct omega_net *net, const struct omega_sim_arrival *arrival)
{
	struct sk_buff *skb = (struct sk_buff *)(unsigned long)arrival->id;
	struct packet *packet = packet_of(skb);
	struct omega_source *source = &net->sources[packet->src];
	struct sk_buff_head ended;
	u32 sent;

	lockdep_assert_held(&net->stepping);
	__skb_queue_head_init(&ended);
	packet->fate = arrival->delivery.fate;

	WRITE_ONCE(net->delivering, true);
	/* An interface that is seen under RCU stays until the end. */
	rcu_read_lock_bh();
	sent = complete_sent(net, source, packet);

	spin_lock(&net->lock);
	count_sent(net, source, sent);
	take_in_order(net, source, packet->dst, &ended);
	reschedule(net, source);
	spin_unlock(&net->lock);

	while ((skb = __skb_dequeue(&ended))) {
		if (skb->dev)
			netif_receive_skb(skb);
		else
			kfree_skb(skb);
	}
	/* The softirqs that run now send what TCP or a qdisc has held back. */
	rcu_read_unlock_bh();
	WRITE_ONCE(net->delivering, false);
}

/* Drops all that is inside, once there is neither an interface nor a thread. */
void omega_source_purge(struct omega_net *net, struct omega_source *source)
{
	spin_lock_bh(&net->lock);
	count_losses(net, source, OMEGA_LOSS_NO_HOST,
		     skb_queue_len(&source->queued) + count_injected(source));
	net->queued -= skb_queue_len(&source->queued);
	spin_unlock_bh(&net->lock);

	__skb_queue_purge(&source->queued);
	__skb_queue_purge(&source->leaving);
	__skb_queue_purge(&source->crossing);
}
