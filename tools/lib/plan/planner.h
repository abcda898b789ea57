/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * What the parts of the planner share.
 *
 * A resource is what one circuit may hold in a pass: a link or, in a
 * crosstalk-free plan, a switch, numbered as its first output. The resources of
 * a level that differ only in bits of the path number make a group, numbered as
 * the one on path 0. Which groups a request crosses does not depend on its path.
 * Two requests in a pass conflict if they cross one group, and their paths agree
 * in the bits that show at its level.
 */
#ifndef LIBOMEGA_PLANNER_H
#define LIBOMEGA_PLANNER_H

#include "broken.h"
#include "libomega_plan.h"

/**
 * struct job - a request that can be served, with its branches
 * @entry: its index in &planner.requests
 * @first: where its part of &planner.groups starts; the next job's ends it
 */
struct job {
	u32 entry;
	u32 first;
};

/* Where a job goes. @pass is OMEGA_NONE while that is open. */
struct slot {
	u32 pass;
	u32 path;
};

/**
 * struct planner - a problem, and the best that is known about it
 * @wiring: the caller's network
 * @geo: the Omega network that it relabels, in whose numbers all the rest is
 * @crosstalk_free: resources are switches
 * @requests: the caller's entries, resolved
 * @entries: how many they are
 * @jobs: @count of them, and one more to end the last
 * @count: requests that can be served
 * @allowed: for each job, a bit for each path that it may take
 * @path_words: words in one such bitmap
 * @groups: for each job, the groups that it shares with another, by level
 * @load: for each group, the jobs that cross it
 * @resource_mask: for each level, turns a link into its resource
 * @path_mask: for each level, the bits of a path number that show in a resource
 * @work: steps of search that are left
 * @bound: the best lower bound
 * @passes: the length of the best plan
 * @slots: that plan: a slot for each job
 */
struct planner {
	const struct omega_wiring *wiring;
	const struct omega_geometry *geo;
	bool crosstalk_free;
	struct omega_request *requests;
	u32 entries;
	struct job *jobs;
	u32 count;
	u64 *allowed;
	u32 path_words;
	u32 *groups;
	u32 *load;
	u32 resource_mask[OMEGA_MAX_STAGES + 1];
	u32 path_mask[OMEGA_MAX_STAGES + 1];
	s64 work;
	struct omega_bound bound;
	u32 passes;
	struct slot *slots;
};

/* A job, and what it is sorted by. */
struct ranked {
	u64 rank;
	u32 tie;
	u32 job;
};

/* Each returns 0, or -1 with errno set. */
int omega_planner_init(struct planner *planner, const struct omega_request *requests,
		       const struct omega_fault *faults, u32 fault_count, u32 flags);
int omega_planner_bound(struct planner *planner);
int omega_planner_fit(struct planner *planner);
int omega_planner_search(struct planner *planner);
int omega_planner_exact(struct planner *planner, const u32 *weights, s64 work);

void omega_planner_destroy(struct planner *planner);
void omega_planner_sort(struct ranked *order, u32 count);
/* The bits in which the paths that @job may take differ. @first is set to the first of them. */
u32 omega_planner_choice(const struct planner *planner, u32 job, u32 *first);

/* A walk over a list of groups or jobs. Each advance() makes @id the next. */
struct cursor {
	const u32 *next;
	const u32 *end;
	u32 id;
};

static inline bool advance(struct cursor *cursor)
{
	if (cursor->next == cursor->end)
		return false;
	cursor->id = *cursor->next++;
	return true;
}

static inline struct cursor groups_of(const struct planner *planner, u32 job)
{
	return (struct cursor) {
		.next = &planner->groups[planner->jobs[job].first],
		.end = &planner->groups[planner->jobs[job + 1].first],
	};
}

/* Moves @path on to the first that @job may take, if there is one. */
static inline bool seek_path(const struct planner *planner, u32 job, u32 *path)
{
	return omega_seek_bit(&planner->allowed[job * planner->path_words], true, path,
			      planner->geo->paths);
}

static inline u32 group_path_mask(const struct planner *planner, u32 group)
{
	return planner->path_mask[omega_link_level(planner->geo, group)];
}

/* The resource of @group that lies on @path. */
static inline u32 group_resource(const struct planner *planner, u32 group, u32 path)
{
	const struct omega_geometry *geo = planner->geo;
	const u64 route = omega_route(geo, 0, path & group_path_mask(planner, group), 0);

	return group | omega_route_line(geo, route, omega_link_level(geo, group));
}

/* The number of @resource as a link or, in a crosstalk-free plan, as a switch. */
static inline u32 resource_index(const struct planner *planner, u32 resource)
{
	const struct omega_geometry *geo = planner->geo;
	const u32 stage = omega_link_level(geo, resource) - 1;

	if (!planner->crosstalk_free)
		return resource;
	return stage << geo->port_bits |
	       omega_low_bits(resource, geo->port_bits) >> geo->digit_bits[stage];
}

/* Steps through the subsets of @mask, from 0 and back to it. */
static inline u32 next_subset(u32 subset, u32 mask)
{
	return (subset - mask) & mask;
}

/* The index after the last branch of the request at @entry. */
static inline u32 request_end(const struct planner *planner, u32 entry)
{
	return entry + omega_request_length(planner->requests, planner->entries, entry);
}

#endif /* LIBOMEGA_PLANNER_H */
