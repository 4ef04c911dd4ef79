//! The same tables on the real sysinv's API, database and conductor, which `tests/neighbours/sysinv` runs.

use std::io::{BufRead, BufReader, Write};
use std::process::{ChildStdin, ChildStdout, Command, Stdio};

use serde_json::{Value, json};

use super::TABLES;
use super::table::{self, Sysinv};
use crate::blueprint::Blueprint;

struct Real {
    requests: ChildStdin,
    replies: BufReader<ChildStdout>,
}

impl Real {
    fn call(&mut self, line: Value) -> Value {
        writeln!(self.requests, "{line}").unwrap();
        let mut reply = String::new();
        self.replies.read_line(&mut reply).unwrap();
        serde_json::from_str(&reply).unwrap_or_else(|_| panic!("sysinv has ended on {line}"))
    }
}

impl Sysinv for Real {
    const HAS_OUR_WORDING: bool = false;

    fn bootstrap(&mut self, blueprint: &Blueprint) {
        self.call(json!(["bootstrap", blueprint]));
    }

    fn settle(&mut self) {
        self.call(json!(["settle"]));
    }

    fn chore(&mut self, name: &str) {
        self.call(json!(["chore", name]));
    }

    fn force(&mut self, host: &str, availability: &str) {
        self.call(json!(["force", host, availability]));
    }

    fn send(&mut self, method: &str, path: &str, body: Value) -> (u16, Value) {
        serde_json::from_value(self.call(json!(["send", method, path, body]))).unwrap()
    }
}

#[test]
#[ignore = "needs ROOTSTOCK_TEST_SYSINV, the source of sysinv 12.0; run by make test-neighbours"]
fn sysinv_gives_the_answers_of_the_tables() {
    let mut command = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/neighbours/sysinv/serve"));
    let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (requests, replies) = (process.stdin.take().unwrap(), BufReader::new(process.stdout.take().unwrap()));
    table::run(TABLES, &mut Real { requests, replies });
    assert!(process.wait().unwrap().success());
}
