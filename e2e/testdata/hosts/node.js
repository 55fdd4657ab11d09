// A host on Node. Usage: node.js PORT HASH, where PORT is a path or socket://HOST:PORT.
const fs = require("node:fs");
const net = require("node:net");
const tty = require("node:tty");

const [HELLO, HELLO_ACK, PING, CMD_ACTUATOR, CMD_MODE] = [0x01, 0x02, 0x03, 0x10, 0x12];
const MAGIC = Buffer.from([0xa5, 0x5a]);
const [port, hash] = process.argv.slice(2);

/** @param {Buffer} data */
function crc(data) {
  let sum = 0xffff;
  for (const byte of data) {
    sum ^= byte << 8;
    for (let bit = 0; bit < 8; bit++) sum = ((sum << 1) ^ (sum & 0x8000 ? 0x1021 : 0)) & 0xffff;
  }
  return sum;
}

/** @param {number} value @param {number} size */
function littleEndian(value, size) {
  return Array.from({ length: size }, (_, i) => (value >>> (8 * i)) & 0xff);
}

function open() {
  if (port.startsWith("socket://")) {
    const url = new URL(port);
    return net.connect(Number(url.port), url.hostname);
  }
  // The stream opens the terminal again for itself, and closes only that.
  const fd = fs.openSync(port, fs.constants.O_RDWR | fs.constants.O_NOCTTY);
  return new tty.ReadStream(fd).on("close", () => fs.closeSync(fd));
}

/** @param {net.Socket} stream */
function serve(stream) {
  let [unread, seq, driving] = [Buffer.alloc(0), 0, false];
  /** @param {number} type @param {number[]} payload */
  const send = (type, payload) => {
    const body = Buffer.from([...littleEndian(payload.length, 2), type, seq++ & 0xff, ...payload]);
    stream.write(Buffer.from([...MAGIC, ...body, ...littleEndian(crc(body), 2)]));
  };
  const pinger = setInterval(() => {
    send(PING, littleEndian(Date.now(), 4));
    const power = 300 + Math.floor(Math.random() * 600);
    if (driving) send(CMD_ACTUATOR, [2, 0, ...littleEndian(power, 2), 1, ...littleEndian(-power, 2)]);
  }, 250);
  stream.on("data", (data) => {
    unread = Buffer.concat([unread, data]);
    while (unread.length >= 4) {
      const size = unread.readUInt16LE(2) + 8;
      if (unread.compare(MAGIC, 0, 2, 0, 2) !== 0 || size > 1032) {
        unread = unread.subarray(1);
        continue;
      }
      if (unread.length < size) return;
      const frame = unread.subarray(0, size);
      unread = unread.subarray(size);
      if (crc(frame.subarray(2, -2)) !== frame.readUInt16LE(size - 2) || frame[4] !== HELLO) continue;
      send(HELLO_ACK, [1, ...littleEndian(performance.now() * 1000, 4)]);
      driving = hash.endsWith(frame.toString("hex", 7, 39));
      if (driving) send(CMD_MODE, [1]);
    }
  });
  stream.on("error", (error) => console.log(error.message));
  stream.on("end", () => stream.destroy());
  stream.on("close", () => {
    clearInterval(pinger);
    setTimeout(connect, 500);
  });
}

function connect() {
  try {
    serve(open());
  } catch (error) {
    console.log(String(error));
    setTimeout(connect, 500);
  }
}

connect();
