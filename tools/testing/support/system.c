// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <stdarg.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <time.h>

#include "system.h"

char *format_into(char text[FORMAT_BYTES], const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	CHECK(vsnprintf(text, FORMAT_BYTES, format, arguments) < FORMAT_BYTES);
	va_end(arguments);
	return text;
}

bool exists(const char *path)
{
	return !access(path, F_OK);
}

const char *read_text(const char *path)
{
	static thread_local char text[4096];
	const int file = open(path, O_RDONLY);
	const ssize_t length = read(file, text, sizeof(text) - 1);

	close(file);
	text[length > 0 ? length : 0] = '\0';
	return text;
}

int write_text(const char *path, const char *text)
{
	const int file = open(path, O_WRONLY);
	const ssize_t written = write(file, text, strlen(text));
	const int result = written < 0 ? -errno : 0;

	CHECK(file >= 0 && (result || written == (ssize_t)strlen(text)));
	close(file);
	return result;
}

void *shared_memory(size_t bytes)
{
	void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);

	CHECK(memory != MAP_FAILED);
	return memory;
}

void *edge_memory(size_t bytes, int protection)
{
	const size_t page = getpagesize(), span = (bytes + page - 1) / page * page;
	char *start = mmap(NULL, span + page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	CHECK(start != MAP_FAILED);
	CHECK_EQ(mprotect(start, span, protection), 0);
	return start + span - bytes;
}

pid_t spawn(void)
{
	const pid_t child = fork();

	CHECK(child >= 0);
	if (!child)
		prctl(PR_SET_PDEATHSIG, SIGKILL);
	return child;
}

void reap(pid_t child)
{
	int status;

	CHECK_EQ(waitpid(child, &status, 0), child);
	CHECK_EQ(status, 0);
}

void kill_and_reap(pid_t child)
{
	int status;

	kill(child, SIGKILL);
	CHECK_EQ(waitpid(child, &status, 0), child);
	CHECK(!status || (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL));
}

void await_sleep(pid_t child)
{
	for (;; usleep(1000)) {
		const char *call = read_text(FORMAT("/proc/%d/syscall", child)), *stat;
		char *end;
		const long number = strtol(call, &end, 10);

		CHECK(*call);
		stat = read_text(FORMAT("/proc/%d/stat", child));
		CHECK(*stat && !strstr(stat, ") Z "));
		if (end != call && (number == SYS_ioctl || number == SYS_read) &&
		    strstr(stat, ") S "))
			return;
	}
}

long sleeps(void)
{
	struct rusage usage;

	getrusage(RUSAGE_THREAD, &usage);
	return usage.ru_nvcsw;
}

static void ignore(int)
{
}

void interrupt_every(long microseconds, int sa_flags)
{
	const struct sigaction action = { .sa_handler = ignore, .sa_flags = sa_flags };
	const struct timeval period = { .tv_usec = microseconds };

	CHECK_EQ(sigaction(SIGALRM, &action, NULL), 0);
	CHECK_EQ(setitimer(ITIMER_REAL, &(struct itimerval) { period, period }, NULL), 0);
}

double seconds_now(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec + now.tv_nsec / 1e9;
}
