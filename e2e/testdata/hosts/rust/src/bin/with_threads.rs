//! A host on Rust's own threads and channels. Usage: with_threads PORT HASH.

use hosts::{Session, PING_INTERVAL, RETRY_INTERVAL};
use std::io::{self, Read};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Instant;

fn serve() -> io::Result<()> {
    let port = hosts::open(0)?;
    let (mut reader, (sender, inbox)) = (port.try_clone()?, mpsc::channel());
    thread::spawn(move || {
        let mut buffer = [0; 4096];
        while let Ok(count @ 1..) = reader.read(&mut buffer) {
            if sender.send(buffer[..count].to_vec()).is_err() {
                break;
            }
        }
    });
    let (mut session, mut ping_at) = (Session::default(), Instant::now());
    loop {
        match inbox.recv_timeout(ping_at.saturating_duration_since(Instant::now())) {
            Ok(data) => session.receive(&port, &data)?,
            Err(RecvTimeoutError::Timeout) => {
                ping_at += PING_INTERVAL;
                session.tick(&port)?;
            }
            Err(RecvTimeoutError::Disconnected) => return Ok(()),
        }
    }
}

fn main() {
    loop {
        println!("{:?}", serve());
        thread::sleep(RETRY_INTERVAL);
    }
}
