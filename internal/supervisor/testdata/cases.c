// An ordinary program with one function for each way of waiting. It runs the one that
// its first argument names, and prints what happens with the milliseconds since its start.
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/futex.h>
#include <poll.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <signal.h>
#include <spawn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/epoll.h>
#include <sys/ioctl.h>
#include <sys/ptrace.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <sys/sem.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/timerfd.h>
#include <sys/times.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <termios.h>
#include <time.h>
#include <unistd.h>

static char **arguments;
static long began;
static int ends[2]; // of a pipe
static char byte;

static long now_ms(clockid_t clock) {
	struct timespec now;
	clock_gettime(clock, &now);
	return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}
static long elapsed(void) { return now_ms(CLOCK_MONOTONIC) - began; }
static struct timespec span(long ms) { return (struct timespec){ms / 1000, ms % 1000 * 1000000}; }
#define SPAN(ms) ((struct timespec[]){span(ms)})
#define IN(clock, ms) SPAN(now_ms(clock) + (ms))

static void say(const char *what, long result) {
	if (result == -1) dprintf(1, "%ld %s %s\n", elapsed(), what, strerrorname_np(errno));
	else dprintf(1, "%ld %s %ld\n", elapsed(), what, result);
}
static void on_signal(int number) { say("signal", number); }
static void handle(int number, int flags) { sigaction(number, &(struct sigaction){.sa_handler = on_signal, .sa_flags = flags}, NULL); }
static pthread_t start(void *(*work)(void *), long argument) {
	pthread_t thread;
	pthread_create(&thread, NULL, work, (void *)argument);
	return thread;
}
static void *write_after(void *ms) {
	usleep((long)ms * 1000);
	return (void *)write(ends[1], "x", 1);
}
static long futex(int *word, int op, int value, void *fourth, int *second, int last) { return syscall(SYS_futex, word, op, value, fourth, second, last); }

static void clocks(void) {
	clock_t ticks = times(&(struct tms){});
	sleep(86400), say("ticks", times(&(struct tms){}) - ticks);
	struct timeval day;
	struct timespec direct;
	gettimeofday(&day, NULL);
	syscall(SYS_clock_gettime, CLOCK_REALTIME, &direct);
	say("time", time(NULL)), say("day", day.tv_sec), say("direct", direct.tv_sec);
	say("coarse", now_ms(CLOCK_REALTIME_COARSE) / 1000), say("boot", now_ms(CLOCK_BOOTTIME) - began);
	say("resolution", clock_getres(CLOCK_MONOTONIC, &direct));
}

static void sleeps(void) {
	say("nanosleep", syscall(SYS_nanosleep, SPAN(100), NULL));
	say("relative", clock_nanosleep(CLOCK_REALTIME, 0, SPAN(100), NULL));
	say("monotonic", clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, IN(CLOCK_MONOTONIC, 100), NULL));
	say("wall", clock_nanosleep(CLOCK_REALTIME, TIMER_ABSTIME, IN(CLOCK_REALTIME, 100), NULL));
	say("past", clock_nanosleep(CLOCK_REALTIME, TIMER_ABSTIME, SPAN(1), NULL));
	say("invalid", nanosleep(&(struct timespec){0, -1}, NULL));
}

static void polls(void) {
	struct pollfd one = {ends[0], POLLIN};
	struct epoll_event event = {EPOLLIN};
	int epoll = epoll_create1(0);
	epoll_ctl(epoll, EPOLL_CTL_ADD, ends[0], &event);
	fd_set set = {};
	say("poll", poll(&one, 1, 100)), say("ppoll", ppoll(&one, 1, SPAN(100), NULL));
	say("epoll", epoll_wait(epoll, &event, 1, 100)), say("epoll_pwait", epoll_pwait(epoll, &event, 1, 100, &(sigset_t){}));
	FD_SET(ends[0], &set);
	say("select", select(ends[0] + 1, &set, NULL, NULL, &(struct timeval){0, 100000})), say("set", FD_ISSET(ends[0], &set));
	struct timeval left = {1};
	FD_SET(ends[0], &set);
	start(write_after, 300);
	say("early", select(ends[0] + 1, &set, NULL, NULL, &left)), say("left", left.tv_usec / 1000);
}

static void other_waits(void) {
	sem_t private, shared;
	sem_init(&private, 0, 0), sem_init(&shared, 1, 0);
	say("semaphore", sem_timedwait(&private, IN(CLOCK_REALTIME, 100)));
	say("shared", sem_clockwait(&shared, CLOCK_MONOTONIC, IN(CLOCK_MONOTONIC, 100)));
	say("futex", futex(&(int){0}, FUTEX_WAIT_PRIVATE, 0, SPAN(100), NULL, 0));
	say("changed", futex(&(int){1}, FUTEX_WAIT_PRIVATE, 0, SPAN(100), NULL, 0));
	say("sigtimedwait", sigtimedwait(&(sigset_t){}, NULL, SPAN(100)));
	int set = semget(IPC_PRIVATE, 1, 0600);
	say("semtimedop", semtimedop(set, &(struct sembuf){0, -1}, 1, SPAN(100)));
	semctl(set, 0, IPC_RMID);
}

static int first_word, second_word;
static void *wait_on_first(void *name) {
	futex(&first_word, FUTEX_WAIT_PRIVATE, 0, NULL, NULL, 0);
	say("woken", (long)name);
	return NULL;
}
static void futexes(void) {
	for (long name = 1; name <= 4; name++) start(wait_on_first, name);
	usleep(100000);
	say("wake", futex(&first_word, FUTEX_WAKE_PRIVATE, 1, NULL, NULL, 0));
	usleep(100000);
	say("requeue", futex(&first_word, FUTEX_CMP_REQUEUE_PRIVATE, 1, (void *)1, &second_word, 0));
	usleep(100000);
	say("wake_op", futex(&first_word, FUTEX_WAKE_OP_PRIVATE, 1, (void *)1, &second_word, FUTEX_OP(FUTEX_OP_ADD, 7, FUTEX_OP_CMP_EQ, 0)));
	usleep(100000);
	say("word", second_word);
}

static void on_expiry(union sigval value) { say("thread", value.sival_int); }
static void timers(void) {
	handle(SIGALRM, 0), handle(SIGUSR1, 0);
	alarm(5), say("alarm had", alarm(1)), say("pause", pause());
	setitimer(ITIMER_REAL, &(struct itimerval){{0, 200000}, {0, 100000}}, NULL);
	pause(), pause();
	struct itimerval old;
	setitimer(ITIMER_REAL, &(struct itimerval){}, &old), say("had", old.it_value.tv_usec / 1000);
	timer_t timer;
	timer_create(CLOCK_REALTIME, &(struct sigevent){.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGUSR1}, &timer);
	timer_settime(timer, TIMER_ABSTIME, &(struct itimerspec){span(100), *IN(CLOCK_REALTIME, 100)}, NULL);
	pause(), timer_delete(timer);
	timer_create(CLOCK_MONOTONIC, &(struct sigevent){.sigev_notify = SIGEV_THREAD, .sigev_notify_function = on_expiry, .sigev_value = {42}}, &timer);
	timer_settime(timer, 0, &(struct itimerspec){{}, span(300)}, NULL);
	say("sleep", sleep(1));
}

static void timer_files(void) {
	int timer = timerfd_create(CLOCK_MONOTONIC, 0);
	uint64_t count;
	struct itimerspec setting = {span(100), span(200)};
	timerfd_settime(timer, 0, &setting, NULL);
	read(timer, &count, 8), say("read", count);
	usleep(350000);
	read(timer, &count, 8), say("missed", count);
	timerfd_gettime(timer, &setting), say("left", setting.it_value.tv_nsec / 1000000);
	usleep(100000);
	timerfd_settime(timer, TFD_TIMER_ABSTIME, &(struct itimerspec){{}, *IN(CLOCK_MONOTONIC, 500)}, NULL);
	say("poll", poll(&(struct pollfd){timer, POLLIN}, 1, -1));
	say("unset", read(timerfd_create(CLOCK_REALTIME, TFD_NONBLOCK), &count, 8));
}

static void read_timeouts(void) {
	socketpair(AF_UNIX, SOCK_STREAM, 0, ends);
	struct timeval limit = {30};
	setsockopt(ends[0], SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof limit);
	limit.tv_sec = 0, getsockopt(ends[0], SOL_SOCKET, SO_RCVTIMEO, &limit, &(socklen_t){sizeof limit}), say("option", limit.tv_sec);
	say("recv", recv(ends[0], &byte, 1, 0));
	start(write_after, 100);
	say("early", read(ends[0], &byte, 1));
	int master = posix_openpt(O_RDWR | O_NOCTTY);
	unlockpt(master);
	int terminal = open(ptsname(master), O_RDWR | O_NOCTTY);
	struct termios settings;
	tcgetattr(terminal, &settings), cfmakeraw(&settings);
	settings.c_cc[VMIN] = 0, settings.c_cc[VTIME] = 1;
	tcsetattr(terminal, TCSANOW, &settings);
	say("vtime", read(terminal, &byte, 1)), say("again", read(terminal, &byte, 1));
}

static void exit_after(long ms) {
	if (fork() == 0) usleep(ms * 1000), _exit(3);
}
static void signals(void) {
	struct timespec left;
	exit_after(100), say("ignored", nanosleep(SPAN(500), &left));
	exit_after(100), say("epoll", epoll_wait(epoll_create1(0), &(struct epoll_event){}, 1, 500));
	exit_after(100), start(write_after, 200), say("untimed", poll(&(struct pollfd){ends[0], POLLIN}, 1, -1)), read(ends[0], &byte, 1);
	handle(SIGCHLD, SA_RESTART);
	exit_after(100), say("handled", nanosleep(SPAN(500), &left)), say("left", left.tv_nsec / 1000000);
	say("next", nanosleep(SPAN(500), &left));
	exit_after(100), say("poll", poll(NULL, 0, 500));
	exit_after(100), start(write_after, 200), say("restarted", read(ends[0], &byte, 1));
}

static void *signal_process(void *unused) {
	usleep(100000), kill(getpid(), SIGUSR1), sleep(10);
	return unused;
}
static void main_thread_signal(void) {
	sem_t never;
	sem_init(&never, 0, 0), handle(SIGUSR1, 0), start(signal_process, 0);
	say("wait", sem_wait(&never));
}

static void ticks(void) {
	for (;;) usleep(100000), say("tick", 0);
}

static void *replace_program(void *unused) {
	usleep(100000), execl(arguments[0], arguments[0], "sleeps", NULL);
	return unused;
}
static void exec_from_thread(void) { start(write_after, 9000), start(replace_program, 0), pause(); }

static void *outlive_main(void *unused) {
	usleep(100000), say("alone", 0);
	return unused;
}
static void main_exits_first(void) { start(outlive_main, 0), pthread_exit(NULL); }

static void *read_slowly(void *unused) {
	static char buffer[1 << 16];
	for (long got = 0; got < 1 << 20; got += read(ends[0], buffer, sizeof buffer)) usleep(1000);
	return unused;
}
static void long_write(void) {
	start(read_slowly, 0);
	dprintf(1, "wrote %zd\n", write(ends[1], calloc(1, 1 << 20), 1 << 20));
}

static void *write_often(void *count) {
	for (long i = 0; i < (long)count; i++) write_after((void *)100);
	return NULL;
}
static void *poll_and_read(void *name) {
	int got = 0;
	while (!got && poll(&(struct pollfd){ends[0], POLLIN}, 1, 1800 - elapsed())) got = read(ends[0], &byte, 1) == 1;
	say(name, got);
	return NULL;
}
static void readers(void) {
	int count = 0;
	for (start(write_often, 13); count < 12;) count += read(ends[0], &byte, 1);
	say("read", count), fcntl(ends[0], F_SETFL, O_NONBLOCK);
	start(poll_and_read, (long)"first");
	pthread_join(start(poll_and_read, (long)"second"), NULL);
}

static void signal_files(void) {
	sigset_t set = {};
	struct signalfd_siginfo info;
	sigaddset(&set, SIGUSR1), sigprocmask(SIG_BLOCK, &set, NULL);
	int file = signalfd(-1, &set, 0);
	start(signal_process, 0), say("poll", poll(&(struct pollfd){file, POLLIN}, 1, 500));
	read(file, &info, sizeof info), say("signal", info.ssi_signo);
}

static void long_vectors(void) {
	static char half[1 << 19];
	struct iovec parts[] = {{half, sizeof half}, {half, sizeof half}};
	pthread_t reader = start(read_slowly, 0);
	dprintf(1, "writev %zd\n", writev(ends[1], parts, 2));
	pthread_join(reader, NULL), socketpair(AF_UNIX, SOCK_STREAM, 0, ends), start(read_slowly, 0);
	dprintf(1, "sendmsg %zd\n", sendmsg(ends[1], &(struct msghdr){.msg_iov = parts, .msg_iovlen = 2}, 0));
}

static void least_bytes(void) {
	char bytes[16];
	struct termios settings;
	unlockpt(ends[1] = posix_openpt(O_RDWR | O_NOCTTY));
	int terminal = open(ptsname(ends[1]), O_RDWR | O_NOCTTY);
	tcgetattr(terminal, &settings), cfmakeraw(&settings), settings.c_cc[VMIN] = 2;
	tcsetattr(terminal, TCSANOW, &settings);
	write(ends[1], "x", 1), start(write_after, 100);
	dprintf(1, "vmin %zd\n", read(terminal, bytes, sizeof bytes));
	settings.c_cc[VMIN] = 9, settings.c_cc[VTIME] = 2;
	tcsetattr(terminal, TCSANOW, &settings), start(write_after, 500);
	dprintf(1, "vtime %zd\n", read(terminal, bytes, sizeof bytes));
}

static void much_output(void) {
	for (int i = 0; i < 100000; i++) puts("a line");
	fflush(stdout), say("done", 0);
}

static void clock_loop(void) {
	while (elapsed() < 500) {}
	say("clock", 0);
}
static void yield_loop(void) {
	start(write_after, 500);
	for (fcntl(ends[0], F_SETFL, O_NONBLOCK); read(ends[0], &byte, 1) < 0;) sched_yield();
	say("yield", 0);
}
static void read_loop(void) {
	start(write_after, 500);
	for (fcntl(ends[0], F_SETFL, O_NONBLOCK); read(ends[0], &byte, 1) < 0;) {}
	say("read", 0);
}
static void ioctl_loop(void) {
	start(write_after, 500);
	for (int waiting = 0; !waiting;) ioctl(ends[0], FIONREAD, &waiting);
	say("ioctl", 0);
}
static void poll_loop(void) {
	start(write_after, 500);
	while (ppoll(&(struct pollfd){ends[0], POLLIN}, 1, SPAN(0), NULL) == 0) {}
	say("poll", 0);
}
static void *create_after(void *path) {
	usleep(500000), creat(path, 0600);
	return NULL;
}
static void file_loop(void) {
	start(create_after, (long)arguments[2]);
	while (open(arguments[2], O_RDONLY) < 0) {}
	say("file", 0);
}
static void endless_loop(void) {
	for (volatile int i;; i++) {}
}

static void *race(void *name) {
	for (int round = 0; round < 20; round++) {
		for (volatile int i = 0; i < 20000; i++) {}
		dprintf(1, "%ld", (long)name), usleep(1000);
	}
	return NULL;
}
static void everything_random(void) {
	uint64_t drawn, device;
	getrandom(&drawn, 8, 0);
	static char much[200000];
	for (int file = open("/dev/urandom", O_RDONLY), i = 0; i < 2; i++) {
		if (read(file, much, sizeof much) != sizeof much) abort();
	}
	FILE *file = fopen("/dev/urandom", "r");
	fread(much, 1, sizeof much, file), fread(&device, 8, 1, file);
	dprintf(1, "%lx\n%lx\n%lx\n", drawn, device, *(uint64_t *)getauxval(AT_RANDOM));
#ifdef __x86_64__
	dprintf(1, "%llx", __builtin_ia32_rdtsc());
#endif
	pthread_t racers[] = {start(race, 1), start(race, 2), start(race, 3)};
	for (int i = 0; i < 3; i++) pthread_join(racers[i], NULL);
}

// This measure stays real.
static long cpu_us(void) {
	struct rusage used;
	getrusage(RUSAGE_THREAD, &used);
	return (used.ru_utime.tv_sec + used.ru_stime.tv_sec) * 1000000 + used.ru_utime.tv_usec + used.ru_stime.tv_usec;
}
static void *compute(void *delay_ms) {
	if (delay_ms) usleep((long)delay_ms * 1000);
	for (long end = cpu_us() + 100000; cpu_us() < end;) {}
	return NULL;
}
// Each works for a few microseconds between two readings of the clock.
static void work_and_read_clock(long readings, long ms) {
	while (readings-- > 0 && elapsed() < ms) {
		for (volatile int i = 0; i < 4000; i++) {}
	}
	ticks();
}
static void work_until_a_time(void) { work_and_read_clock(1000000, 100); }
static void work_reading_the_clock(void) { work_and_read_clock(80000, 100000); }
static void slow_clock_loop(void) {
	while (elapsed() < 100) {
		for (volatile int i = 0; i < 1000000; i++) {}
	}
}
static void compute_beside(void) { start(compute, 550), ticks(); }
static void *idle(void *unused) {
	for (;;) usleep(50000); // its timeouts coincide with the ticks, but send nothing
	return unused;
}
static void compute_between(void) {
	start(idle, 0);
	for (int tick = 0; tick < 5; tick++) usleep(100000), say("tick", 0);
	pthread_join(start(compute, 0), NULL), ticks();
}
static void compute_only(void) { compute(0); }
static void compute_in_child(int waits) {
	for (int tick = 0; tick < 5; tick++) usleep(100000), say("tick", 0);
	pid_t child;
	posix_spawn(&child, arguments[0], NULL, NULL, (char *[]){arguments[0], "compute_only", NULL}, environ);
	if (waits) wait(NULL);
	ticks();
}
static void await_child(void) { compute_in_child(1); }
static void leave_child(void) { compute_in_child(0); }
static sem_t begun;
static void *begin_and_compute(void *unused) { return sem_post(&begun), compute(unused); }
static void await_begun_thread(void) {
	for (int tick = 0; tick < 5; tick++) usleep(100000), say("tick", 0);
	pthread_t worker = start(begin_and_compute, 0);
	sem_wait(&begun), pthread_join(worker, NULL), ticks();
}
static void compute_while_polling(void) {
	while (elapsed() < 100) {}
	compute(0);
	for (;;) elapsed();
}

// It asks the server at the port in its second argument, and gives it 10 s to answer.
static int ask(void) {
	int server = socket(AF_INET, SOCK_STREAM, 0);
	connect(server, (void *)&(struct sockaddr_in){AF_INET, htons(atoi(arguments[2])), {htonl(INADDR_LOOPBACK)}}, sizeof(struct sockaddr_in));
	write(server, "?", 1);
	return server;
}
static void ask_and_poll(void) {
	int server = ask();
	dprintf(1, "answered %d\n", poll(&(struct pollfd){server, POLLIN}, 1, 10000));
	read(server, &byte, 1), sleep(3600);
}
static void ask_and_nap(void) {
	int server = ask(), answered = 0;
	for (; elapsed() < 10000 && !answered; usleep(10000)) answered = recv(server, &byte, 1, MSG_DONTWAIT) == 1;
	dprintf(1, "answered %d\n", answered), close(server), sleep(3600);
}
static void ask_and_sleep(void) {
	// The same number, bound for UDP, does not make the server its own.
	bind(socket(AF_INET, SOCK_DGRAM, 0), (void *)&(struct sockaddr_in){AF_INET, htons(atoi(arguments[2])), {htonl(INADDR_LOOPBACK)}}, sizeof(struct sockaddr_in));
	int server = ask();
	usleep(900000), dprintf(1, "answered %zd\n", recv(server, &byte, 1, MSG_DONTWAIT)), sleep(3600);
}
static void ask_through_epoll(void) {
	int server = ask(), epoll = epoll_create1(0);
	recv(server, &byte, 1, 0); // the first of two answers
	epoll_ctl(epoll, EPOLL_CTL_ADD, server, &(struct epoll_event){EPOLLIN});
	dprintf(1, "answered %d\n", poll(&(struct pollfd){epoll, POLLIN}, 1, 10000)), sleep(3600);
}
// It reads the FIFO in its second argument.
static void read_fifo(void) {
	dprintf(1, "answered %d\n", poll(&(struct pollfd){open(arguments[2], O_RDWR), POLLIN}, 1, 10000));
	sleep(3600);
}
static void ask_own_server(void) {
	int listener = socket(AF_INET, SOCK_STREAM, 0), client = socket(AF_INET, SOCK_STREAM, 0);
	struct sockaddr_in address = {AF_INET, 0, {htonl(INADDR_LOOPBACK)}};
	bind(listener, (void *)&address, sizeof address), listen(listener, 1);
	getsockname(listener, (void *)&address, &(socklen_t){sizeof address});
	connect(client, (void *)&address, sizeof address);
	say("silent", poll(&(struct pollfd){client, POLLIN}, 1, 3600000));
}

static void debugger(void) { ptrace(PTRACE_TRACEME, 0, NULL, NULL); }
static void crash(void) { *(volatile int *)0 = 0; }

int main(int count, char **words) {
#define CASE(name) if (strcmp(words[1], #name) == 0) return name(), 0;
	arguments = words, began = now_ms(CLOCK_MONOTONIC), pipe(ends);
	CASE(clocks) CASE(sleeps) CASE(polls) CASE(other_waits) CASE(futexes) CASE(timers) CASE(timer_files) CASE(read_timeouts)
	CASE(signals) CASE(main_thread_signal) CASE(ticks) CASE(exec_from_thread) CASE(main_exits_first) CASE(long_write) CASE(much_output)
	CASE(clock_loop) CASE(yield_loop) CASE(read_loop) CASE(ioctl_loop) CASE(poll_loop) CASE(endless_loop) CASE(everything_random)
	CASE(compute_beside) CASE(compute_between) CASE(ask_and_poll) CASE(ask_and_nap) CASE(ask_own_server) CASE(work_until_a_time) CASE(work_reading_the_clock) CASE(slow_clock_loop) CASE(readers) CASE(signal_files)
	CASE(long_vectors) CASE(least_bytes) CASE(ask_and_sleep) CASE(ask_through_epoll) CASE(read_fifo)
	CASE(compute_only) CASE(await_child) CASE(leave_child) CASE(await_begun_thread) CASE(compute_while_polling) CASE(file_loop)
	CASE(debugger) CASE(crash)
	return count;
}
