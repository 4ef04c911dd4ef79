//! Pages as Nova, Glance and Cinder cut them: the newest resource comes first.

use serde_json::{Value, json};

use super::call::Call;
use super::record::Record;
use super::reply::{Outcome, Refusal, Reply};
use super::table::Table;

/// A record's time of creation to the microsecond, which orders the lists.
pub const BORN: &str = "born";

pub struct Page<'a> {
    pub records: Vec<&'a Record>,
    /// The marker of the next page. A full page has one even if it is the last.
    pub next: Option<&'a str>,
}

impl<'a> Page<'a> {
    /// `unknown` refuses a marker that is not in the table.
    pub fn cut(
        table: &Table,
        mut records: Vec<&'a Record>,
        call: &Call,
        unknown: fn(&str) -> Refusal,
    ) -> Outcome<Self> {
        let limit = call.limit().map_err(|_| Refusal::new(400, "limit param must be an integer"))?;
        if let Some(id) = call.parameter("marker") {
            let marker = table.get(id).ok_or_else(|| unknown(id))?;
            records.retain(|record| age(record) < age(marker));
        }
        records.sort_by(|one, other| age(other).cmp(&age(one)));
        records.truncate(limit.unwrap_or(usize::MAX));
        let next = records.last().filter(|_| limit == Some(records.len())).map(|last| last.id());
        Ok(Self { records, next })
    }

    /// The list as Nova and Cinder send it.
    pub fn reply(&self, call: &Call, plural: &str, view: impl Fn(&Record) -> Value) -> Reply {
        let mut body = Record::default();
        body.set(plural, self.records.iter().map(|record| view(record)).collect::<Value>());
        if self.next.is_some() {
            body.set(&format!("{plural}_links"), json!([call.page_link("next", self.next)]));
        }
        Reply::json(200, body.into())
    }
}

fn age(record: &Record) -> (&str, &str) {
    (record.text(BORN), record.id())
}
