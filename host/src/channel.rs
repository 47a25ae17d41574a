//! The connection on which a program gets its configuration, and by whose end it learns that the host has died.
//!
//! Configuration holds decrypted secrets. The environment would pass them on to the program's children, a file would
//! leave them on the disk, and standard input belongs to the program.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use anyhow::{Result, anyhow};

/// A port that gives its message to the first caller who knows the password. Dropping it closes the port.
pub struct Channel {
    address: SocketAddr,
    password: String,
    used: Arc<AtomicBool>,
}

impl Channel {
    pub fn open(message: String) -> Result<Self> {
        let mut random = [0; 16];
        getrandom::fill(&mut random).map_err(|error| anyhow!("cannot get random numbers: {error}"))?;
        let password = format!("{:032x}", u128::from_le_bytes(random));
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        let channel = Self { address: listener.local_addr()?, password: password.clone(), used: Arc::default() };
        let used = channel.used.clone();
        thread::spawn(move || {
            for caller in listener.incoming().flatten().take_while(|_| !used.load(Ordering::SeqCst)) {
                let (password, message, used) = (password.clone(), message.clone(), used.clone());
                thread::spawn(move || answer(&caller, &password, &message, &used));
            }
        });
        Ok(channel)
    }

    /// What the program needs in order to call: the address, a space, and the password.
    pub fn invitation(&self) -> String {
        format!("{} {}", self.address, self.password)
    }

    pub fn was_used(&self) -> bool {
        self.used.load(Ordering::SeqCst)
    }
}

/// Sends the message as one line, and keeps the connection open for as long as the program does.
fn answer(mut caller: &TcpStream, password: &str, message: &str, used: &AtomicBool) -> io::Result<()> {
    let mut given = String::new();
    BufReader::new(caller.take(password.len() as u64 + 1)).read_line(&mut given)?;
    if given.trim_end() == password && !used.swap(true, Ordering::SeqCst) {
        caller.write_all(format!("{message}\n").as_bytes())?;
        io::copy(&mut caller, &mut io::sink())?;
    }
    Ok(())
}

impl Drop for Channel {
    fn drop(&mut self) {
        self.used.store(true, Ordering::SeqCst);
        // One more call wakes the listening thread, which then ends.
        let _ = TcpStream::connect(self.address);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_message_is_given_once_and_only_for_the_password() {
        let channel = Channel::open("secret".to_owned()).unwrap();
        let ask = |password: &str| {
            let mut connection = TcpStream::connect(channel.address).ok()?;
            connection.write_all(format!("{password}\n").as_bytes()).ok()?;
            BufReader::new(connection).lines().next()?.ok()
        };
        let _silent = TcpStream::connect(channel.address).unwrap();
        assert_eq!((ask("wrong"), ask("")), (None, None));
        assert_eq!(ask(&channel.password).as_deref(), Some("secret"));
        assert_eq!(ask(&channel.password), None);
    }
}
