//! The OpenStack objects of upstream's cluster templates, and of ours.

use regex::{Captures, Regex};

use super::bench::{ALLOWED, Bench, Side};
use super::upstream_files;
use crate::support::cloud::text;
use crate::support::helm::documents;

const OURS: &str = include_str!("../../../../example/cluster-template.yaml");

pub async fn check(bench: &mut Bench) {
    let theirs = upstream_files(&["templates"], "upstream's cluster templates are NOT tested");
    assert!(theirs.as_ref().is_none_or(|files| files.len() >= 2));
    for template in theirs.iter().flatten().map(String::as_str).chain([OURS]) {
        let mut objects = documents(&substitute(template));
        objects.retain(|object| text(&object["kind"]).starts_with("OpenStack"));
        assert_eq!(objects.len(), 3, "a cluster and two machine templates");
        for object in objects {
            let subject = bench.subject(Side::Ours, text(&object["kind"]));
            let subject = if text(&object["apiVersion"]).ends_with("v1beta2") { subject.in_v1beta2() } else { subject };
            let verdict = subject.create(&object).await;
            bench.judge(&object.to_string(), &verdict, ALLOWED);
        }
    }
}

/// Fills in the variables as clusterctl does: `${NAME}` and `${NAME:=default}`.
fn substitute(template: &str) -> String {
    let value = |variable: &Captures| match variable.get(2) {
        Some(default) => default.as_str().to_owned(),
        None if variable[1].ends_with("_ID") => "aaaaaaaa-0000-4000-8000-000000000001".to_owned(),
        None => "value".to_owned(),
    };
    Regex::new(r"\$\{(\w+)(?::=([^}]*))?\}").unwrap().replace_all(template, value).into_owned()
}
