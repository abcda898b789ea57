/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * A named fabric whose interfaces are all in a new network namespace, with no
 * addresses. Packet sockets send on them, and one sees all that they receive.
 */
#ifndef OMEGA_TESTING_RIG_H
#define OMEGA_TESTING_RIG_H

#include <netinet/ip.h>

#include <libomega_hosts.h>

#include "raw.h"

#define RIG_PORTS	64
#define RIG_MTU		1500

#define NETWORK(...)	((struct omega_network) { __VA_ARGS__ })
#define RULES(...)	((struct omega_rules) { .cell = __VA_ARGS__ })

struct rig {
	struct omega *session;
	struct omega_network network;
	int index[RIG_PORTS];
	int sender;
	int receiver;
	/* For each pair, the number of the next packet to send. */
	uint32_t numbers[RIG_PORTS][RIG_PORTS];
	struct omega_port_traffic ports[RIG_PORTS];
};

/* The start of what rig_send() sends. The rest follows from it. */
struct rig_packet {
	struct iphdr ip;
	uint32_t src;
	uint32_t dst;
	uint32_t number;
};

/* Every port gets an interface that is up, port 3's being omega3. */
struct rig *rig_new(struct omega_network network, struct omega_rules rules, uint32_t mbps);
void rig_free(struct rig *rig);

/* Returns what sendto() does. */
int rig_send_bytes(struct rig *rig, uint32_t src, uint16_t protocol, const void *data, size_t size);
int rig_try_send(struct rig *rig, uint32_t src, uint32_t dst, size_t size);
void rig_send(struct rig *rig, uint32_t src, uint32_t dst, size_t size);
/* Returns false if no packet has arrived. It must be whole, and at the right port. */
bool rig_receive(struct rig *rig, struct rig_packet *packet);

/* Reads the totals and @rig->ports, and checks that no packet is missing from either. */
struct omega_traffic rig_traffic(struct rig *rig);
/* The same, once no more than @inside packets are. */
struct omega_traffic rig_drain(struct rig *rig, uint64_t inside);

/* A file of the fabric's in sysfs. */
uint64_t rig_read(struct rig *rig, const char *name);
void rig_set_rate(struct rig *rig, uint32_t mbps);

/* The fabric's thread, or 0 if it has none. */
pid_t rig_thread(const char *fabric);
/* One that has been stopped is listed for a moment more. */
void rig_await_no_thread(const char *fabric);

/* Runs a command of the shell, which must succeed. */
void shell(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
