//! Runs a table: cases that start with `= title`, each a row of steps on a system of its own.
//!
//! | Row | Does |
//! |---|---|
//! | `system WORDS` | bootstraps [`blueprint`], with `controller-0` as the current host |
//! | `on HOST` | changes the current host |
//! | `do TITLE` | runs that case of `steps.txt` |
//! | `settle`, `force AVAILABILITY` | finishes all transitions; overrules the host's availability |
//! | `chore [NAME]` | starts that chore of the platform's, or ends it |
//! | `METHOD PATH [BODY] [=> ANSWER]` | sends a request, which must succeed unless the answer is a refusal |
//!
//! An indented line continues its row. Bodies are YAML, and a map stands for a patch in which null removes a field.
//! An answer is a status and part of its message, or part of the body, where `absent` is a field that is not there.
//! `H` is the current host's path. `<LIST TEXT>` is the UUID of the last item that has the text, `<LIST N>` of item N,
//! `<LIST>` of the last and `<host>` of the current host. `if` is short for `iinterfaces`.

use regex::{Captures, Regex};
use serde_json::{Value, json};

use super::blueprint;
use crate::blueprint::Blueprint;
use crate::record::{list, text};

/// The collections whose POST names the host, which a row leaves out.
const OF_A_HOST: [&str; 7] = ["iinterfaces", "partitions", "ilvgs", "ipvs", "istors", "ceph_mon", "host_fs"];

/// The type that clients give a new partition.
const LVM_PARTITION: &str = "ba5eba11-0000-1111-2222-000000000001";

/// What a table runs on.
pub trait Sysinv {
    /// Otherwise only the status of a refusal is compared.
    const HAS_OUR_WORDING: bool;

    fn bootstrap(&mut self, blueprint: &Blueprint);
    fn settle(&mut self);
    fn chore(&mut self, name: &str);
    fn force(&mut self, host: &str, availability: &str);
    fn send(&mut self, method: &str, path: &str, body: Value) -> (u16, Value);
}

pub fn run(names: &[&str], sysinv: &mut impl Sysinv) {
    let table: String = names.iter().map(|name| read(name)).collect();
    let (steps, reference) = (read("steps"), Regex::new(r"<(\w+) ?([^<>]*)>").unwrap());
    let run_case = |(title, rows): (&str, &str)| {
        let (first, rows) = rows.split_once('\n').unwrap();
        sysinv.bootstrap(&blueprint(first.strip_prefix("system ").unwrap()));
        let mut rig = Rig { sysinv, host: "controller-0".into(), steps: &steps, reference: &reference };
        rig.run(rows).map_err(|failure| format!("{title}\n  {failure}"))
    };
    let outcomes: Vec<_> = cases(&table).map(run_case).collect();
    assert!(!outcomes.is_empty(), "{names:?} has no case");
    let failures: Vec<_> = outcomes.into_iter().filter_map(Result::err).collect();
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}

fn read(name: &str) -> String {
    let path = format!("{}/src/sysinv/tests/tables/{name}.txt", env!("CARGO_MANIFEST_DIR"));
    format!("\n{}", std::fs::read_to_string(path).unwrap().replace("\n    ", " "))
}

fn cases(table: &str) -> impl Iterator<Item = (&str, &str)> {
    table.split("\n= ").skip(1).map(|case| case.split_once('\n').unwrap())
}

struct Rig<'a, S> {
    sysinv: &'a mut S,
    host: String,
    steps: &'a str,
    reference: &'a Regex,
}

impl<S: Sysinv> Rig<'_, S> {
    fn run(&mut self, rows: &str) -> Result<(), String> {
        let mut rows = rows.lines().filter(|row| !row.is_empty() && !row.starts_with('#'));
        rows.try_for_each(|row| self.step(row).map_err(|failure| format!("{row}\n  {failure}")))
    }

    fn step(&mut self, row: &str) -> Result<(), String> {
        match row.split_once(' ').unwrap_or((row, "")) {
            ("on", host) => self.host = host.into(),
            ("do", title) => self.run(cases(self.steps).find(|case| case.0 == title).ok_or("no such steps")?.1)?,
            ("settle", "") => self.sysinv.settle(),
            ("chore", name) => self.sysinv.chore(name),
            ("force", availability) => self.sysinv.force(&self.host, availability),
            (method, rest) => {
                let reference = self.reference;
                let rest = reference.replace_all(rest, |found: &Captures| self.uuid(&found[1], &found[2]));
                let (request, answer) = rest.split_once(" => ").unwrap_or((&rest, ""));
                let (path, body) = request.split_once(' ').unwrap_or((request, "null"));
                let body = self.complete(method, path, yaml(body)?);
                let (status, body) = self.send(method, path, body);
                let success = if method == "DELETE" || path.ends_with("update_many") { 204 } else { 200 };
                if !is_expected::<S>(answer, success, status, &body)? {
                    return Err(format!("got {status} {body}"));
                }
            }
        }
        Ok(())
    }

    fn complete(&mut self, method: &str, path: &str, mut body: Value) -> Value {
        let operation = |(field, value): (&String, &Value)| match value {
            Value::Null => json!({"op": "remove", "path": format!("/{field}")}),
            _ => json!({"op": "replace", "path": format!("/{field}"), "value": value}),
        };
        let patch = |it: &Value| it.as_object().map_or(it.clone(), |fields| fields.iter().map(operation).collect());
        match method {
            "PATCH" => body = patch(&body),
            "PUT" if path.ends_with("update_many") => body = list(&body).iter().map(patch).collect(),
            "POST" if OF_A_HOST.contains(&path) => body["ihost_uuid"] = self.uuid("host", "").into(),
            _ => {}
        }
        if path == "partitions" && body["type_guid"].is_null() {
            body["type_guid"] = LVM_PARTITION.into();
        }
        body
    }

    /// Something that is not there gets a UUID that nothing has.
    fn uuid(&mut self, name: &str, wanted: &str) -> String {
        let found = match name {
            "host" => self.send("GET", "H", Value::Null).1,
            "if" => return self.uuid("iinterfaces", wanted),
            _ => {
                let (status, own) = self.send("GET", &format!("H/{name}"), Value::Null);
                let all = if status == 200 { own } else { self.send("GET", name, Value::Null).1 };
                let has_it = |item: &&Value| item.as_object().unwrap().values().any(|value| value == wanted);
                let mut items = list(&all[name]).iter();
                let item = match wanted.parse() {
                    Ok(place) => items.nth(place),
                    Err(_) => items.rfind(|item| wanted.is_empty() || has_it(item)),
                };
                item.cloned().unwrap_or_default()
            }
        };
        found["uuid"].as_str().unwrap_or("00000000-0000-4000-8000-000000000000").into()
    }

    fn send(&mut self, method: &str, path: &str, body: Value) -> (u16, Value) {
        let path = match path.strip_prefix('H') {
            Some("") => format!("ihosts/{}", self.host),
            Some(rest) => format!("ihosts/{}{rest}", self.uuid("host", "")),
            None => path.into(),
        };
        self.sysinv.send(method, &path, body)
    }
}

fn yaml(text: &str) -> Result<Value, String> {
    serde_saphyr::from_str(text).map_err(|error| error.to_string())
}

fn is_expected<S: Sysinv>(answer: &str, success: u16, status: u16, body: &Value) -> Result<bool, String> {
    Ok(match answer.split_once(' ').and_then(|(code, part)| Some((code.parse::<u16>().ok()?, part))) {
        Some((code, part)) => {
            let fault: Value = serde_json::from_str(text(&body["error_message"])).unwrap_or_default();
            let says_it = ["faultstring", "description"].iter().any(|field| text(&fault[field]).contains(part));
            status == code && (says_it || !S::HAS_OUR_WORDING)
        }
        None => status == success && (answer.is_empty() || holds(body, &yaml(answer)?)),
    })
}

/// Objects may have more fields than expected, but lists not more items.
fn holds(actual: &Value, expected: &Value) -> bool {
    match (actual, expected) {
        (Value::Object(actual), Value::Object(expected)) => expected
            .iter()
            .all(|(field, expected)| actual.get(field).map_or(expected == "absent", |actual| holds(actual, expected))),
        (Value::Array(actual), Value::Array(expected)) => {
            actual.len() == expected.len() && actual.iter().zip(expected).all(|(it, expected)| holds(it, expected))
        }
        _ => actual == expected,
    }
}
