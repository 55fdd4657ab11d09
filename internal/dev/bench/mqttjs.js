// The mqtt.js baseline: one client a robot, sending canned frames at a robot's rates.
// Arguments: HELLO, SENSE and ENC in hex, the broker's URL, and the number of robots.
"use strict";
const mqtt = require("mqtt");

const [hello, sense, enc] = process.argv.slice(2, 5).map((text) => Buffer.from(text, "hex"));
const [url, robots] = [process.argv[5], Number(process.argv[6])];
const [TYPE_AT, PING, PONG, SLOTS] = [4, 0x03, 0x04, 20];

/** @type {((frame: Buffer) => void)[][]} */
const slots = Array.from({ length: SLOTS }, () => []);
/** @type {import("mqtt").MqttClient[]} */
const clients = [];
let sent = 0;

for (let i = 0; i < robots; i++) {
  const client = mqtt.connect(url, { clientId: `js${i}`, reconnectPeriod: 0 });
  const topic = `isaac/0x${i.toString(16).padStart(64, "0")}`;
  const up = `${topic}/up`;
  /** @param {Buffer} frame */
  const publish = (frame) => {
    sent++;
    client.publish(up, frame);
  };
  clients.push(client);
  client.on("message", (_, frame) => {
    if (frame[TYPE_AT] === PING && !client.disconnecting) {
      frame[TYPE_AT] = PONG; // the sink checks no CRC
      publish(frame);
    }
  });
  client.on("connect", () => {
    /** @type {import("node:net").Socket} */ (client.stream).setNoDelay(true);
    client.subscribe(`${topic}/down`, () => {
      publish(hello);
      slots[i % SLOTS].push(publish);
    });
  });
}

// One slot is due each millisecond. After a delay, at most one round is made up.
let done = Math.floor(performance.now());
const timer = setInterval(() => {
  const now = Math.floor(performance.now());
  for (done = Math.max(done, now - SLOTS); done < now; done++) {
    for (const publish of slots[done % SLOTS]) {
      publish(sense);
      publish(enc);
    }
  }
}, 1);

process.on("SIGTERM", async () => {
  clearInterval(timer);
  await Promise.all(clients.map((client) => client.endAsync()));
  console.log(`${sent} sent`);
});
console.log("started");
