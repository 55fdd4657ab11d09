// A host whose only wait is a read that the terminal times out. Usage: with_vtime PORT HASH.
#include <termios.h>

#include "session.h"

static int64_t now_ms(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static void serve(struct session *s) {
  struct termios settings;
  if (tcgetattr(s->port, &settings) < 0) return;
  settings.c_cc[VMIN] = 0;
  settings.c_cc[VTIME] = 1;
  tcsetattr(s->port, TCSANOW, &settings);
  // An empty read is a timeout, unless the terminal has hung up.
  for (int64_t ping_at = now_ms(), got; (got = receive(s)) > 0 || (got == 0 && isatty(s->port));) {
    if (now_ms() >= ping_at) {
      ping_at += 250;
      tick(s);
    }
  }
}
