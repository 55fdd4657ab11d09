//! A host on tokio, with four workers. Usage: with_tokio PORT HASH.

use hosts::{Session, PING_INTERVAL, RETRY_INTERVAL};
use std::io::{self, Read};
use tokio::io::unix::AsyncFd;

async fn serve() -> io::Result<()> {
    let port = AsyncFd::new(hosts::open(libc::O_NONBLOCK)?)?;
    let mut session = Session::default();
    let mut pings = tokio::time::interval(PING_INTERVAL);
    let mut buffer = [0; 4096];
    loop {
        tokio::select! {
            _ = pings.tick() => session.tick(port.get_ref())?,
            ready = port.readable() => {
                if let Ok(count) = ready?.try_io(|port| port.get_ref().read(&mut buffer)) {
                    session.receive(port.get_ref(), &buffer[..count?])?;
                }
            }
        }
    }
}

#[tokio::main(worker_threads = 4)]
async fn main() {
    loop {
        println!("{:?}", tokio::spawn(serve()).await);
        tokio::time::sleep(RETRY_INTERVAL).await;
    }
}
