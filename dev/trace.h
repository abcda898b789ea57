/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Tracepoints. Links and switches are numbered as in the ABI; a private fabric has no name. */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM omega

#if !defined(OMEGA_TRACE_H) || defined(TRACE_HEADER_MULTI_READ)
#define OMEGA_TRACE_H

#include <linux/tracepoint.h>

#include "uapi/omega.h"

/* As the kind of a fault: all the lasting ones, or all those of one file. */
#define OMEGA_TRACE_ALL	0
#define OMEGA_TRACE_OWN	255

TRACE_DEFINE_ENUM(OMEGA_BLOCKED);
TRACE_DEFINE_ENUM(OMEGA_UNREACHABLE);
TRACE_DEFINE_ENUM(OMEGA_WITHDRAWN);
TRACE_DEFINE_ENUM(OMEGA_FAULT_LINK);
TRACE_DEFINE_ENUM(OMEGA_FAULT_SWITCH);

/* One for each destination of a circuit. */
TRACE_EVENT(omega_connect,
	    TP_PROTO(const char *fabric, u32 src, const struct omega_answer *answer, u64 handle),
	    TP_ARGS(fabric, src, answer, handle),
	    TP_STRUCT__entry(__field(u64, handle)
			     __field(u32, src)
			     __field(u32, dst)
			     __field(u32, path)
			     __field(bool, private)
			     __array(char, fabric, OMEGA_NAME_BYTES)),
	    TP_fast_assign(__entry->handle = handle;
			   __entry->src = src;
			   __entry->dst = answer->dst;
			   __entry->path = answer->path;
			   __entry->private = !*fabric;
			   memcpy(__entry->fabric, fabric, OMEGA_NAME_BYTES);),
	    TP_printk("%s src=%u dst=%u path=%u handle=%llu fabric=%s",
		      __entry->private ? "private" : "shared", __entry->src, __entry->dst,
		      __entry->path, __entry->handle, __entry->fabric)
);

TRACE_EVENT(omega_refusal,
	    TP_PROTO(const char *fabric, u32 src, const struct omega_answer *answer),
	    TP_ARGS(fabric, src, answer),
	    TP_STRUCT__entry(__field(u32, src)
			     __field(u32, dst)
			     __field(u32, status)
			     __field(s32, link)
			     __field(s32, holder_src)
			     __field(s32, holder_dst)
			     __field(bool, private)
			     __array(char, fabric, OMEGA_NAME_BYTES)),
	    TP_fast_assign(__entry->src = src;
			   __entry->dst = answer->dst;
			   __entry->status = answer->status;
			   __entry->link = answer->link;
			   __entry->holder_src = answer->holder_src;
			   __entry->holder_dst = answer->holder_dst;
			   __entry->private = !*fabric;
			   memcpy(__entry->fabric, fabric, OMEGA_NAME_BYTES);),
	    TP_printk("%s src=%u dst=%u %s link=%d holder_src=%d holder_dst=%d fabric=%s",
		      __entry->private ? "private" : "shared", __entry->src, __entry->dst,
		      __print_symbolic(__entry->status, { OMEGA_BLOCKED, "blocked" },
				       { OMEGA_UNREACHABLE, "unreachable" },
				       { OMEGA_WITHDRAWN, "withdrawn" }),
		      __entry->link, __entry->holder_src, __entry->holder_dst, __entry->fabric)
);

TRACE_EVENT(omega_release,
	    TP_PROTO(const char *fabric, u32 src, u64 handle),
	    TP_ARGS(fabric, src, handle),
	    TP_STRUCT__entry(__field(u64, handle)
			     __field(u32, src)
			     __field(bool, private)
			     __array(char, fabric, OMEGA_NAME_BYTES)),
	    TP_fast_assign(__entry->handle = handle;
			   __entry->src = src;
			   __entry->private = !*fabric;
			   memcpy(__entry->fabric, fabric, OMEGA_NAME_BYTES);),
	    TP_printk("%s src=%u handle=%llu fabric=%s", __entry->private ? "private" : "shared",
		      __entry->src, __entry->handle, __entry->fabric)
);

TRACE_EVENT(omega_fault,
	    TP_PROTO(const char *fabric, const struct omega_fault *fault, bool broken),
	    TP_ARGS(fabric, fault, broken),
	    TP_STRUCT__entry(__field(u32, kind)
			     __field(u32, index)
			     __field(bool, broken)
			     __field(bool, private)
			     __array(char, fabric, OMEGA_NAME_BYTES)),
	    TP_fast_assign(__entry->kind = fault->kind;
			   __entry->index = fault->index;
			   __entry->broken = broken;
			   __entry->private = !*fabric;
			   memcpy(__entry->fabric, fabric, OMEGA_NAME_BYTES);),
	    TP_printk("%s %s=%u %s fabric=%s", __entry->private ? "private" : "shared",
		      __print_symbolic(__entry->kind, { OMEGA_TRACE_ALL, "all" },
				       { OMEGA_TRACE_OWN, "own" }, { OMEGA_FAULT_LINK, "link" },
				       { OMEGA_FAULT_SWITCH, "switch" }),
		      __entry->index, __entry->broken ? "broken" : "cleared", __entry->fabric)
);

/* One for each destination at which a message is queued. */
TRACE_EVENT(omega_message,
	    TP_PROTO(const char *fabric, u32 src, u32 dst, u32 length),
	    TP_ARGS(fabric, src, dst, length),
	    TP_STRUCT__entry(__field(u32, src)
			     __field(u32, dst)
			     __field(u32, length)
			     __array(char, fabric, OMEGA_NAME_BYTES)),
	    TP_fast_assign(__entry->src = src;
			   __entry->dst = dst;
			   __entry->length = length;
			   memcpy(__entry->fabric, fabric, OMEGA_NAME_BYTES);),
	    TP_printk("src=%u dst=%u length=%u fabric=%s", __entry->src, __entry->dst,
		      __entry->length, __entry->fabric)
);

#endif /* OMEGA_TRACE_H */

#undef TRACE_INCLUDE_PATH
#define TRACE_INCLUDE_PATH dev
#define TRACE_INCLUDE_FILE trace
#include <trace/define_trace.h>
