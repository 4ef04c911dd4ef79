//! The list of images. A filter that Glance does not know is taken for a property.

use serde_json::{Value, json};

use super::fields::VISIBILITIES;
use super::image::{is_visible, view};
use crate::call::{Call, Caller};
use crate::paging::Page;
use crate::record::{Record, plain};
use crate::reply::{Outcome, Refusal, Reply};
use crate::table::Table;

const WITH_OPERATORS: [&str; 5] = ["id", "name", "status", "disk_format", "container_format"];

pub fn list(images: &Table, call: &Call, caller: &Caller) -> Outcome {
    let visibility = call.parameter("visibility");
    if let Some(odd) = visibility.filter(|it| *it != "all" && !VISIBILITIES.contains(it)) {
        return Err(Refusal::new(400, format!("Invalid visibility value: {odd}")));
    }
    let filters = call.filters();
    let operators =
        WITH_OPERATORS.iter().filter_map(|key| filters.get(key)).flatten().filter_map(|it| it.split_once(':'));
    if operators.into_iter().any(|(operator, _)| !matches!(operator, "eq" | "in")) {
        return Err(Refusal::new(400, "Unable to filter by unknown operator."));
    }
    let is_listed = |image: &&Record| {
        is_visible(image, caller)
            && image.flag("os_hidden") == call.is_set("os_hidden")
            && (visibility.is_some() || image.text("visibility") != "community" || image.project() == caller.project)
            && filters.iter().all(|(key, values)| values.iter().all(|value| passes(image, key, value)))
    };
    let unknown = |id: &str| Refusal::new(400, format!("No image found with ID {id}"));
    let page = Page::cut(images, images.all().filter(is_listed).collect(), call, unknown)?;
    let items: Value = page.records.iter().map(|image| view(image)).collect();
    let mut body = json!({"images": items, "first": call.page_path("first", None), "schema": "/v2/schemas/images"});
    if page.next.is_some() {
        body["next"] = call.page_path("next", page.next).into();
    }
    Ok(Reply::json(200, body))
}

fn passes(image: &Record, key: &str, wanted: &str) -> bool {
    match (key, wanted.split_once(':').filter(|_| WITH_OPERATORS.contains(&key))) {
        ("sort" | "os_hidden", _) => true,
        ("visibility", _) if wanted == "all" => true,
        ("tag", _) => image.list("tags").iter().any(|tag| tag == wanted),
        (_, Some(("eq", value))) => image.text(key) == value,
        (_, Some((_, choices))) => choices.split(',').any(|choice| choice.trim_matches('"') == image.text(key)),
        _ => image.has(key) && plain(image.get(key)) == wanted,
    }
}
