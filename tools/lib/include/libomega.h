/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * libomega: sessions on /dev/omega or on the same engine compiled into the
 * library, and the wiring of a network.
 *
 * A function that fails returns -1 or NULL and sets errno, with the meanings
 * given in <omega.h>. Threads may share a session.
 */
#ifndef LIBOMEGA_H
#define LIBOMEGA_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <omega.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* Sessions */

enum omega_engine {
	OMEGA_ENGINE_AUTO,	/* the kernel if the device opens, otherwise embedded */
	OMEGA_ENGINE_KERNEL,
	OMEGA_ENGINE_EMBEDDED,
};

struct omega;

/**
 * omega_open() - start a session
 * @network: the geometry of a private fabric, or NULL for the shared fabric
 * @engine: where it runs
 *
 * The shared fabric is the one that OMEGA_FABRIC in the environment names, or
 * else the default one. It lives in the kernel: an embedded session without
 * @network can simulate, and gives ENODEV for the rest. With %OMEGA_ENGINE_AUTO,
 * a private fabric that the kernel has no memory for is embedded.
 *
 * Return: the session. Besides the errors of open(2), EPROTO means that the
 * module is older than the library; %OMEGA_ENGINE_AUTO passes over such a one.
 */
struct omega *omega_open(const struct omega_network *network, enum omega_engine engine);

/*
 * Makes a named fabric, which lasts while any session uses it. With a NULL @name
 * it gets a free one. &struct omega_create has the rules.
 */
struct omega *omega_create(const char *name, const struct omega_network *network,
			   uint32_t link_mbps);

/* Starts a session on the fabric called @name. ENXIO if there is none. */
struct omega *omega_join(const char *name);

/* The name of the session's fabric, or NULL if that is private. */
const char *omega_name(const struct omega *session);

/* Releases the session's circuits, port and own faults. NULL is ignored. */
void omega_close(struct omega *session);

/* OMEGA_ENGINE_KERNEL or OMEGA_ENGINE_EMBEDDED. */
enum omega_engine omega_engine(const struct omega *session);

/* The open device, for poll() and read(); -1 if embedded. It is close-on-exec. */
int omega_fd(const struct omega *session);

/* Makes any OMEGA_IOC_* call, on either engine. */
int omega_call(struct omega *session, unsigned long command, void *argument);

/*
 * Does for an embedded session what a signal does for a call in the kernel: its
 * running or next long call fails with EINTR. Safe in a signal handler.
 */
void omega_interrupt(struct omega *session);

/* Circuits and faults */

int omega_info(struct omega *session, struct omega_info *info);

/* Asks for one circuit, waiting for up to @timeout_ns while it is blocked. */
int omega_connect(struct omega *session, const struct omega_request *request,
		  uint64_t timeout_ns, struct omega_answer *answer);

/* Answers all @count requests in order. Signals do not cut it short. */
int omega_connect_batch(struct omega *session, const struct omega_request *requests,
			uint32_t count, struct omega_answer *answers);

/* Asks for all @count requests or none, waiting for up to @timeout_ns. */
int omega_connect_set(struct omega *session, const struct omega_request *requests,
		      uint32_t count, uint64_t timeout_ns, struct omega_answer *answers);

/*
 * For an event loop: asks for a request, a multicast or a set, and never sleeps.
 * After EAGAIN it waits in the queue; call again when omega_fd() shows POLLOUT.
 */
int omega_connect_poll(struct omega *session, const struct omega_request *requests,
		       uint32_t count, struct omega_answer *answers);

int omega_release(struct omega *session, uint64_t handle);
int omega_release_all(struct omega *session);

/* Any of the arrays may be NULL; &struct omega_snapshot gives their sizes. */
int omega_snapshot(struct omega *session, struct omega_counters *counters,
		   struct omega_stage_state *stages, struct omega_circuit_state *circuits,
		   struct omega_link_state *links);

/* @flags is 0 to break what is listed for good, or OMEGA_FAULTS_* bits. */
int omega_set_faults(struct omega *session, uint32_t flags, const struct omega_fault *faults,
		     uint32_t count);

/* Returns all faults, in an array for the caller to free(), even if it is empty. */
struct omega_fault *omega_get_faults(struct omega *session, uint32_t *count);

/*
 * Returns every use of a shared fabric, in an array for the caller to free(), even
 * if it is empty. @totals gets their number, in @totals->total, and the counts of waits.
 */
struct omega_user *omega_get_users(struct omega *session, struct omega_users *totals);

/* Messages */

/* @flags is 0 or OMEGA_LISTEN_STREAMS. */
int omega_listen(struct omega *session, uint32_t port, uint32_t flags);

/* Sends one message over a circuit that the session holds. It never retries. */
int omega_send(struct omega *session, uint64_t handle, const void *data, uint32_t length,
	       uint32_t flags);

/* Takes the next message; @message gets its length, source and stream bits. */
int omega_receive(struct omega *session, void *data, uint32_t capacity,
		  struct omega_receive *message);

/**
 * omega_deliver() - send one message the way the BBN Butterfly did
 * @session: on the shared fabric
 * @requests: a request, and any branches that make it a multicast
 * @count: how many entries those are
 * @data: the message
 * @length: its size
 * @flags: OMEGA_MESSAGE_MORE and OMEGA_MESSAGE_CONTINUES
 *
 * Waits its turn for a circuit, sends and releases. If a fault cuts the circuit,
 * it takes any other path. It holds no link while the listener's queue is full,
 * and obeys SA_RESTART.
 *
 * Return: 0 once the message is queued. EHOSTUNREACH means that every path
 * crosses a fault, and EDEADLK that the session's own circuits are in the way.
 */
int omega_deliver(struct omega *session, const struct omega_request *requests, uint32_t count,
		  const void *data, uint32_t length, uint32_t flags);

/*
 * The same, but fails with ETIMEDOUT once it has waited for @timeout_ns, and takes
 * OMEGA_DELIVER_OUTLAST in @flags. Unless @outcome is NULL, it gets the call's
 * struct: the time left, the latest answer, and what it was waiting for.
 */
int omega_deliver_timed(struct omega *session, const struct omega_request *requests,
			uint32_t count, const void *data, uint32_t length, uint32_t flags,
			uint64_t timeout_ns, struct omega_deliver *outcome);

/* Waits until all that the session sent is read. ECONNRESET if more was lost since last time. */
int omega_drain(struct omega *session);

/* Wiring: arithmetic that needs no session */

/**
 * struct omega_wiring - the dimensions of a network; only the library makes one
 * @network: its geometry
 * @stages: all stages, the extra ones included
 * @paths: paths between each pair
 * @links: (stages + 1) * ports
 * @port_bits: binary digits in a port number
 * @tag_bits: binary digits in a tag: those of a path number and of a port
 * @switch_size: for each stage, the inputs of one switch
 */
struct omega_wiring {
	struct omega_network network;
	uint32_t stages;
	uint32_t paths;
	uint32_t links;
	uint32_t port_bits;
	uint32_t tag_bits;
	uint32_t switch_size[OMEGA_MAX_STAGES];
};

/**
 * struct omega_hop - a path's way through one stage
 * @row: the switch, from the top
 * @in: its input
 * @out: its output
 * @link: the link that leaves by @out
 */
struct omega_hop {
	uint32_t row;
	uint32_t in;
	uint32_t out;
	uint32_t link;
};

/**
 * struct omega_path - a path's way through the network
 * @dest_tag: the outputs of all stages, in a row
 * @xor_tag: their inputs XOR their outputs
 * @hops: one for each stage
 */
struct omega_path {
	uint32_t dest_tag;
	uint32_t xor_tag;
	struct omega_hop hops[OMEGA_MAX_STAGES];
};

const struct omega_wiring *omega_wiring_new(const struct omega_network *network);
void omega_wiring_free(const struct omega_wiring *wiring);

/* Checks a request as a fabric would, and turns an XOR tag into @dst and @path. */
int omega_wiring_resolve(const struct omega_wiring *wiring, struct omega_request *request);

/* Follows path number @path from @src to @dst. All three must be in range. */
void omega_wiring_follow(const struct omega_wiring *wiring, uint32_t src, uint32_t path,
			 uint32_t dst, struct omega_path *way);

/* Where the shuffle before @stage takes @line: row * switch size + input. */
uint32_t omega_wiring_shuffle(const struct omega_wiring *wiring, uint32_t stage, uint32_t line);

/* Checks a fault, and finds the @count links from @first on that it breaks. */
int omega_wiring_fault_links(const struct omega_wiring *wiring, const struct omega_fault *fault,
			     uint32_t *first, uint32_t *count);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif /* LIBOMEGA_H */
