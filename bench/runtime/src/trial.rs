//! One contender doing one piece of work, in a process of its own.

use std::io::{self, BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{env, fmt};

use clap::ValueEnum;

use crate::contenders::{Smol, Tokio, Unsugar};
use crate::{bare, client, workloads};

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Contender {
    Unsugar,
    Tokio,
    Smol,
    Bare,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Work {
    Spawn,
    Parked,
    Yield,
    PingPong,
    Timers,
    TimerChurn,
    Lateness,
    /// Prints its port, serves until every client has gone, and gives its total CPU time
    Echo,
}

#[derive(Clone, Copy, clap::Args)]
pub struct Trial {
    pub contender: Contender,
    pub work: Work,
    pub threads: usize,
    /// How many clients an echo server waits for
    #[arg(default_value = "1")]
    pub connections: usize,
}

impl Trial {
    pub fn run_here(self) -> f64 {
        match self.contender {
            Contender::Unsugar => workloads::run::<Unsugar>(self),
            Contender::Tokio => workloads::run::<Tokio>(self),
            Contender::Smol => workloads::run::<Smol>(self),
            Contender::Bare => bare::run(self),
        }
    }

    pub fn measure(self) -> io::Result<f64> {
        let output = self.command(Command::new(env::current_exe()?)).output()?;
        parse(&String::from_utf8_lossy(&output.stdout))
    }

    /// The server's CPU time per request, with the client going as fast as it can.
    pub fn measure_echo(self, rounds: usize) -> io::Result<f64> {
        let server = self.command(Command::new(env::current_exe()?));
        let (cpu_time, _) = self.serve(server, rounds, Duration::ZERO)?;
        Ok(cpu_time / (rounds * self.connections) as f64)
    }

    /// The server's user-space instructions per request.
    ///
    /// The client pauses, or the slowed server would never have to wait. Start-up and shutdown drop
    /// out of the difference between a short run and a long one.
    pub fn count_echo_instructions(self, rounds: usize) -> io::Result<f64> {
        let count = |rounds| {
            let mut valgrind = Command::new("valgrind");
            valgrind.args(["--tool=callgrind", "--callgrind-out-file=/dev/null"]);
            valgrind.arg(env::current_exe()?).stderr(Stdio::piped());
            let (_, log) = self.serve(self.command(valgrind), rounds, Duration::from_millis(1))?;
            let total = log.lines().find_map(|line| line.split_once("Collected :"));
            parse::<f64>(total.map_or(&log, |(_, total)| total))
        };
        Ok((count(3 * rounds)? - count(rounds)?) / (2 * rounds * self.connections) as f64)
    }

    /// Returns the server's result, and its standard error if that is piped.
    fn serve(
        self,
        mut server: Command,
        rounds: usize,
        pause: Duration,
    ) -> io::Result<(f64, String)> {
        let mut server = server.stdout(Stdio::piped()).spawn()?;
        let mut lines = BufReader::new(server.stdout.take().expect("piped above")).lines();
        let mut next_line = || lines.next().unwrap_or(Err(io::ErrorKind::UnexpectedEof.into()));
        let result = next_line()
            .and_then(|port| client::run(parse(&port)?, self.connections, rounds, pause))
            .and_then(|()| parse(&next_line()?));
        if result.is_err() {
            server.kill()?;
        }
        let log = server.wait_with_output()?.stderr;
        Ok((result?, String::from_utf8_lossy(&log).into_owned()))
    }

    fn command(self, mut program: Command) -> Command {
        program.args(["trial", &name(&self.contender), &name(&self.work)]);
        program.args([self.threads.to_string(), self.connections.to_string()]);
        program
    }
}

fn name(value: &impl ValueEnum) -> String {
    value.to_possible_value().expect("no variant is skipped").get_name().to_owned()
}

fn parse<T: std::str::FromStr<Err: fmt::Display>>(text: &str) -> io::Result<T> {
    let number = text.trim().parse();
    number.map_err(|error| io::Error::other(format!("a trial printed {text:?}: {error}")))
}
