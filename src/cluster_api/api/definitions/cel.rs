//! Builds the CEL expressions that compare an object with its former self.

use serde_json::Value;

use crate::cluster_api::api::versions::Move;

/// One struct after and before an update. Its fields are asked for by their names in `v1beta1`.
#[derive(Clone, Copy)]
pub struct Update<'a> {
    pub new: &'a str,
    pub old: &'a str,
    /// Where the version in hand has them.
    pub moves: &'static [Move],
}

/// The struct that a CRD's rule is attached to.
pub const SELF: Update = Update { new: "self", old: "oldSelf", moves: &[] };

impl Update<'_> {
    pub fn with(self, moves: &'static [Move]) -> Self {
        Self { moves, ..self }
    }

    pub fn path(self, field: &str) -> &str {
        self.moved(field).map_or(field, |moved| moved.new)
    }

    fn moved(self, field: &str) -> Option<&'static Move> {
        self.moves.iter().find(|moved| moved.old == field)
    }

    fn inverts(self, field: &str) -> bool {
        self.moved(field).is_some_and(Move::inverts)
    }

    /// True if `holder`, which is `new` or `old`, has the field.
    pub fn has(self, holder: &str, field: &str) -> String {
        let path = self.path(field);
        let ends = path.match_indices('.').map(|(end, _)| end).chain([path.len()]);
        format!("({})", Vec::from_iter(ends.map(|end| format!("has({holder}.{})", &path[..end]))).join(" && "))
    }

    /// True if the field `disableX` is, or `enableX` is false.
    pub fn is_disabled(self, holder: &str, field: &str) -> String {
        let not = if self.inverts(field) { "!" } else { "" };
        format!("{} && {not}{holder}.{}", self.has(holder, field), self.path(field))
    }

    /// The same in words.
    pub fn disabled(self, field: &str) -> String {
        format!("{} is {}", self.path(field), !self.inverts(field))
    }

    /// True if `field` is as it was. With a `zero`, leaving the field out is the same as giving that value.
    pub fn same(self, field: &str, zero: Option<&str>) -> String {
        let [new, old] = [self.new, self.old].map(|holder| format!("{holder}.{}", self.path(field)));
        let [has, had] = [self.new, self.old].map(|holder| self.has(holder, field));
        match zero.map(|zero| if self.inverts(field) { "true" } else { zero }) {
            Some(zero) => format!("({has} ? {new} : {zero}) == ({had} ? {old} : {zero})"),
            None => format!("({has} ? {had} && {new} == {old} : !{had})"),
        }
    }

    /// For each field of `schema` but those named, its path and the expression that it is as it was.
    pub fn same_except(self, schema: &Value, exceptions: &[&str]) -> Vec<(String, String)> {
        let fields = fields_except(schema, exceptions);
        fields.map(|(name, field)| (self.path(name).into(), self.same(name, zero(field)))).collect()
    }

    /// True if each item of the list `field` is as it was, but for the fields named.
    pub fn same_items_except(self, field: &str, schema: &Value, exceptions: &[&str]) -> String {
        let column = |holder: &str, name: &str, field_schema: &Value| {
            let absent = zero(field_schema).unwrap_or_default();
            format!("{holder}.?{field}.orValue([]).map(it, has(it.{name}) ? [it.{name}] : [{absent}])")
        };
        let same =
            |(name, its): (&String, _)| format!("{} == {}", column(self.new, name, its), column(self.old, name, its));
        Vec::from_iter(fields_except(&schema["items"], exceptions).map(same)).join(" && ")
    }
}

fn fields_except<'a>(schema: &'a Value, exceptions: &'a [&str]) -> impl Iterator<Item = (&'a String, &'a Value)> {
    schema["properties"].as_object().into_iter().flatten().filter(|(name, _)| !exceptions.contains(&name.as_str()))
}

/// A Go client leaves these values out when it writes an object back, and that is no change.
fn zero(field: &Value) -> Option<&'static str> {
    match field["type"].as_str()? {
        "array" => Some("[]"),
        "boolean" => Some("false"),
        "string" => Some("''"),
        _ => None,
    }
}
