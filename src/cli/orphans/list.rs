//! The list of orphans, as a table or as data.

use k8s_openapi::jiff::Timestamp;
use serde::Serialize;

use super::projects::Project;
use crate::cli::output::{self, Format};
use crate::gardener::orphans::Living;
use crate::resources::orphans::Orphan;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Row<'a> {
    #[serde(flatten)]
    orphan: &'a Orphan,
    project: &'a str,
    region: &'a str,
    /// `garden` if its owner is on no seed at all. With `clusters`, only the given ones are known not to have it.
    absent_from: &'static str,
}

pub fn print(projects: &[Project], living: &Living, format: Option<Format>) -> anyhow::Result<()> {
    let mut rows = Vec::new();
    for Project { cloud, of_shoots, of_objects } in projects {
        let shoots = of_shoots.iter().map(|orphan| (orphan, living.garden_would_know(orphan)));
        rows.extend(shoots.chain(of_objects.iter().map(|orphan| (orphan, false))).map(|(orphan, is_sure)| Row {
            orphan,
            project: cloud.project_id(),
            region: cloud.region(),
            absent_from: if is_sure { "garden" } else { "clusters" },
        }));
    }
    let header = ["OWNER", "KIND", "NAME", "ID", "EVIDENCE", "AGE", "ABSENT-FROM", "PROJECT", "REGION"];
    match format {
        Some(format) => format.print(&rows),
        None if rows.is_empty() => Ok(()),
        None => output::print(&output::table(header, rows.iter().map(Row::cells))),
    }
}

impl Row<'_> {
    fn cells(&self) -> [String; 9] {
        let Orphan { owner, kind, name, id, evidence, created_at, .. } = self.orphan;
        let age = created_at
            .map_or("<unknown>".into(), |created| output::age(Timestamp::now().as_second() - created.as_second()));
        [owner, *kind, name, id, evidence, &age, self.absent_from, self.project, self.region].map(String::from)
    }
}
