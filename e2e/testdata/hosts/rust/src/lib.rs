//! What the Rust hosts share: a session that spins its robot at random speeds.

use rand::Rng;
use std::fs::{File, OpenOptions};
use std::io::{self, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

pub const PING_INTERVAL: Duration = Duration::from_millis(250);
pub const RETRY_INTERVAL: Duration = Duration::from_millis(500);

const MAGIC: [u8; 2] = [0xa5, 0x5a];
const HELLO: u8 = 0x01;
const HELLO_ACK: u8 = 0x02;
const PING: u8 = 0x03;
const CMD_ACTUATOR: u8 = 0x10;
const CMD_MODE: u8 = 0x12;

/// Opens the port that the first argument names.
pub fn open(flags: i32) -> io::Result<File> {
    let path = std::env::args().nth(1).expect("usage: PORT HASH");
    OpenOptions::new().read(true).write(true).custom_flags(libc::O_NOCTTY | flags).open(path)
}

fn crc(data: &[u8]) -> [u8; 2] {
    let shift = |sum: u16, _| sum << 1 ^ if sum & 0x8000 != 0 { 0x1021 } else { 0 };
    data.iter().fold(0xffff, |sum, &byte| (0..8).fold(sum ^ u16::from(byte) << 8, shift)).to_le_bytes()
}

fn now() -> [u8; 4] {
    (SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_micros() as u32).to_le_bytes()
}

#[derive(Default)]
pub struct Session {
    unread: Vec<u8>,
    seq: u8,
    driving: bool,
}

impl Session {
    fn send(&mut self, mut port: &File, type_id: u8, payload: &[u8]) -> io::Result<()> {
        let body = [&[payload.len() as u8, 0, type_id, self.seq], payload].concat();
        self.seq = self.seq.wrapping_add(1);
        port.write_all(&[&MAGIC[..], &body, &crc(&body)].concat())
    }

    pub fn tick(&mut self, port: &File) -> io::Result<()> {
        self.send(port, PING, &now())?;
        if !self.driving {
            return Ok(());
        }
        let power: i16 = rand::thread_rng().gen_range(300..900);
        self.send(port, CMD_ACTUATOR, &[&[2, 0], &power.to_le_bytes()[..], &[1], &(-power).to_le_bytes()].concat())
    }

    /// Takes the result of a read. An empty one means that the port has gone.
    pub fn receive(&mut self, port: &File, data: &[u8]) -> io::Result<()> {
        if data.is_empty() {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        self.unread.extend(data);
        while self.unread.len() >= 4 {
            let size = usize::from(u16::from_le_bytes([self.unread[2], self.unread[3]])) + 8;
            if self.unread[..2] != MAGIC || size > 1032 {
                self.unread.remove(0);
                continue;
            }
            if self.unread.len() < size {
                break;
            }
            let frame: Vec<u8> = self.unread.drain(..size).collect();
            if crc(&frame[2..size - 2]) == frame[size - 2..] && frame[4] == HELLO && size > 40 {
                self.send(port, HELLO_ACK, &[&[1], &now()[..]].concat())?;
                let hash: String = frame[7..39].iter().map(|byte| format!("{byte:02x}")).collect();
                self.driving = std::env::args().nth(2).unwrap_or_default().ends_with(&hash);
                if self.driving {
                    self.send(port, CMD_MODE, &[1])?;
                }
            }
        }
        Ok(())
    }
}
