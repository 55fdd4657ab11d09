// A host that polls its port and a timerfd. Usage: with_timerfd PORT HASH.
#include <poll.h>
#include <sys/timerfd.h>

#include "session.h"

static void serve(struct session *s) {
  int timer = timerfd_create(CLOCK_MONOTONIC, 0);
  struct timespec interval = {.tv_nsec = 250000000};
  timerfd_settime(timer, 0, &(struct itimerspec){interval, interval}, NULL);
  struct pollfd waits[] = {{.fd = s->port, .events = POLLIN}, {.fd = timer, .events = POLLIN}};
  while (poll(waits, 2, -1) > 0) {
    uint64_t expirations;
    if (waits[0].revents && receive(s) <= 0) break;
    if (waits[1].revents && read(timer, &expirations, sizeof expirations) > 0) tick(s);
  }
  close(timer);
}
