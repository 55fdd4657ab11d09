// What the C hosts share: a session that spins its robot at random speeds, and a main that reopens the port.
#include <fcntl.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <time.h>
#include <unistd.h>

enum { HELLO = 0x01, HELLO_ACK = 0x02, PING = 0x03, CMD_ACTUATOR = 0x10, CMD_MODE = 0x12, MAX_FRAME = 1032 };

struct session {
  int port;
  const char *hash;
  uint8_t unread[4096], seq;
  size_t count;
  bool driving;
};

// serve runs until the port fails.
static void serve(struct session *s);

static uint16_t crc(const uint8_t *data, size_t size) {
  uint16_t sum = 0xffff;
  while (size--) {
    sum ^= *data++ << 8;
    for (int bit = 0; bit < 8; bit++) sum = sum << 1 ^ (sum & 0x8000 ? 0x1021 : 0);
  }
  return sum;
}

static void send_frame(struct session *s, uint8_t type, const void *payload, uint8_t size) {
  uint8_t frame[MAX_FRAME] = {0xa5, 0x5a, size, 0, type, s->seq++};
  memcpy(frame + 6, payload, size);
  uint16_t sum = crc(frame + 2, size + 4);
  memcpy(frame + 6 + size, &sum, 2);
  if (write(s->port, frame, size + 8) < 0) perror("write");
}

static void tick(struct session *s) {
  struct timespec now;
  clock_gettime(CLOCK_REALTIME, &now);
  send_frame(s, PING, &(uint32_t){now.tv_sec * 1000000 + now.tv_nsec / 1000}, 4);
  int power = 300 + rand() % 600;
  if (s->driving) send_frame(s, CMD_ACTUATOR, (uint8_t[]){2, 0, power, power >> 8, 1, -power, -power >> 8}, 7);
}

static void acknowledge(struct session *s, const uint8_t *hello) {
  char hash[65];
  for (int i = 0; i < 32; i++) sprintf(hash + 2 * i, "%02x", hello[1 + i]);
  send_frame(s, HELLO_ACK, (uint8_t[]){1, 0, 0, 0, 0}, 5);
  s->driving = strstr(s->hash, hash);
  if (s->driving) send_frame(s, CMD_MODE, (uint8_t[]){1}, 1);
}

// receive reads once, and returns what read did.
static ssize_t receive(struct session *s) {
  ssize_t got = read(s->port, s->unread + s->count, sizeof s->unread - s->count);
  if (got <= 0) return got;
  uint8_t *at = s->unread, *end = at + s->count + got;
  while (end - at >= 4) {
    int size = (at[2] | at[3] << 8) + 8;
    if (at[0] != 0xa5 || at[1] != 0x5a || size > MAX_FRAME) {
      at++;
      continue;
    }
    if (end - at < size) break;
    if (crc(at + 2, size - 4) == (at[size - 2] | at[size - 1] << 8) && at[4] == HELLO && size > 40) acknowledge(s, at + 6);
    at += size;
  }
  s->count = end - at;
  memmove(s->unread, at, s->count);
  return got;
}

int main(int argc, char **argv) {
  if (argc != 3) return fputs("usage: PORT HASH\n", stderr), 2;
  unsigned seed;
  if (getrandom(&seed, sizeof seed, 0) < 0) return perror("getrandom"), 1;
  srand(seed);
  for (;; usleep(500000)) {
    struct session s = {.port = open(argv[1], O_RDWR | O_NOCTTY), .hash = argv[2]};
    if (s.port < 0) continue;
    serve(&s);
    close(s.port);
  }
}
