//! The manual is held against the product: its links, its examples, its chart values and the tests that it names.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use regex::Regex;
use serde_json::Value;

use crate::support::how_to::pattern;
use crate::support::program::{Run, rootstock};

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn files(folder: &Path, ending: &str) -> Vec<PathBuf> {
    let entries = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let mut all: Vec<_> =
        entries.flat_map(|path| if path.is_dir() { files(&path, ending) } else { vec![path] }).collect();
    all.retain(|path| path.extension().is_some_and(|its| its == ending));
    all
}

fn pages() -> Vec<PathBuf> {
    let others = ["README.md", "CHANGELOG.md", "tests/lab/README.md"].map(|name| root().join(name));
    files(&root().join("docs"), "md").into_iter().chain(others).collect()
}

fn read(path: &Path) -> String {
    std::fs::read_to_string(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

fn captures(pattern: &str, text: &str) -> Vec<String> {
    Regex::new(pattern).unwrap().captures_iter(text).map(|found| found[1].to_owned()).collect()
}

fn anchors(page: &Path) -> Vec<String> {
    let anchor = |title: String| {
        title.to_lowercase().replace(' ', "-").replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), "")
    };
    captures(r"(?m)^#+ (.*)$", &read(page)).into_iter().map(anchor).collect()
}

#[test]
fn each_link_leads_somewhere_and_the_index_has_each_page() {
    let (index, mut broken, mut listed) = (root().join("docs/README.md"), Vec::new(), Vec::new());
    for page in pages() {
        for link in captures(r"\]\(([^):]+)\)", &read(&page)) {
            let (path, anchor) = link.split_once('#').unwrap_or((&link, ""));
            let target = if path.is_empty() { page.clone() } else { page.with_file_name(path) };
            if !target.exists() || !(anchor.is_empty() || anchors(&target).iter().any(|it| it == anchor)) {
                broken.push(format!("{}: {link}", page.display()));
            }
            listed.extend((page == index).then_some(target));
        }
    }
    assert_eq!(broken, [""; 0]);
    let unlisted =
        files(&root().join("docs"), "md").into_iter().filter(|page| *page != index && !listed.contains(page));
    assert_eq!(unlisted.collect::<Vec<_>>(), Vec::<PathBuf>::new());
}

/// A page's `console` blocks run in order, in one folder. Those that need a cluster or a real cloud are marked `text`.
#[tokio::test]
async fn each_example_prints_what_it_shows() {
    let mut count = 0;
    for page in pages() {
        let folder = tempfile::tempdir().unwrap();
        std::os::unix::fs::symlink(root().join("example"), folder.path().join("example")).unwrap();
        for block in captures(r"(?s)```console(\n.*?\n)```", &read(&page)) {
            for example in block.split("\n$ rootstock ").skip(1) {
                let (line, shown) = example.split_once('\n').unwrap_or((example, ""));
                let run = Run::of(rootstock().current_dir(&folder).args(line.split(' '))).await;
                let printed =
                    if shown.starts_with("error: ") { run.failed(&[]).stderr } else { run.succeeded().stdout };
                assert!(pattern(shown).is_match(&printed), "{}: `{line}` prints:\n{printed}", page.display());
                count += 1;
            }
        }
    }
    assert!(count > 10, "only {count} examples were found");
}

#[test]
fn the_chart_values_are_listed_with_their_defaults() {
    let values: Value = serde_saphyr::from_str(&read(&root().join("charts/rootstock/values.yaml"))).unwrap();
    let (page, row) =
        (read(&root().join("docs/chart-values.md")), Regex::new(r"(?m)^\| `([\w.]+)` \| `(.*?)` \|").unwrap());
    let listed: BTreeMap<String, Value> =
        row.captures_iter(&page).map(|row| (row[1].into(), serde_saphyr::from_str(&row[2]).unwrap())).collect();
    let mut actual = BTreeMap::new();
    for (name, value) in values.as_object().unwrap() {
        match value.as_object().filter(|fields| !fields.is_empty()) {
            Some(fields) => {
                actual.extend(fields.iter().map(|(field, value)| (format!("{name}.{field}"), value.clone())))
            }
            None => actual.extend([(name.clone(), value.clone())]),
        }
    }
    assert_eq!(listed, actual);
}

#[test]
fn each_known_fault_names_a_test_that_exists() {
    let sources = ["src", "crates", "tests"].into_iter().flat_map(|folder| files(&root().join(folder), "rs"));
    let sources: String = sources.map(|path| format!("{}\n{}", path.display(), read(&path))).collect();
    let page = read(&root().join("docs/contributing/upstream-faults.md"));
    let names = captures(r"(?m)\| (`[^|]*`) \|$", &page).into_iter().flat_map(|cell| captures("`(.*?)`", &cell));
    let (found, missing): (Vec<_>, Vec<_>) =
        names.partition(|name| sources.contains(&format!("fn {name}")) || sources.contains(&name.replace("::", "/")));
    assert!(missing.is_empty() && !found.is_empty(), "{missing:?}");
}
