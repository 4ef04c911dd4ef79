//! A plan in the terms of the Shoot that it was made for.

use serde_json::json;

use crate::cli::standalone::results::Planned;
use crate::engine::Field;
use crate::gardener::validation;
use crate::gardener::validation::shoot::{self, Shoot};

/// `edits` are the Shoot's fields that differ from the live one's.
pub fn planned(shoot: &Shoot, edits: &[Field], mut planned: Planned) -> Planned {
    planned.title = format!("Shoot {}", shoot.title());
    planned.data["shoot"] = shoot.title().into();
    let mut heading = format!("{}:", planned.title);
    if !edits.is_empty() {
        planned.data["edits"] = json!(edits);
        heading.extend(["\n".into()].into_iter().chain(edits.iter().map(|field| format!("\n  ~ {field}"))));
    }
    planned.text = format!("{heading}\n\n{}", with_shoots_paths(&planned.text));
    planned.error = planned.error.as_deref().map(with_shoots_paths);
    planned
}

pub fn failed(shoot: &Shoot, error: &anyhow::Error) -> Planned {
    Planned::failed(format!("Shoot {}", shoot.title()), json!({}), with_shoots_paths(&format!("{error:#}")))
}

/// A CloudProfile has a field of the same name, whose path is kept.
fn with_shoots_paths(text: &str) -> String {
    let of_profile = format!("cloudProfile.{}", validation::CONFIG);
    let parts = text.split(&of_profile).map(|part| part.replace(validation::CONFIG, shoot::CONFIG));
    parts.collect::<Vec<_>>().join(&of_profile)
}
