//! Writes the manual's page of flags from their definitions, and checks the committed copy.

use clap::{Arg, Command};

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/flags.md");
const INTRODUCTION: &str = "# Verbs and flags

`rootstock VERB --help` prints the same. `make docs` writes this page from the code, so do not edit it by hand.

The flags of `run` are spelt as those of the controllers that Rootstock replaces, and a boolean takes its value after `=`.
";

fn cell(text: impl ToString) -> String {
    text.to_string().replace('\n', " ").replace('|', "\\|")
}

fn row(flag: &Arg) -> String {
    let long = flag.get_long().into_iter().chain(flag.get_all_aliases().unwrap_or_default());
    let names = flag.get_short().map(|short| format!("-{short}")).into_iter().chain(long.map(|it| format!("--{it}")));
    let mut names: Vec<_> = names.map(|name| format!("`{name}`")).collect();
    let help = cell(flag.get_help().unwrap_or_else(|| panic!("{names:?} has no help")));
    let (meaning, default) =
        help.split_once(" [default: ").map_or((&*help, ""), |(it, rest)| (it, rest.trim_end_matches(']')));
    let (mut meaning, mut default) = (format!("{meaning}."), default.to_owned());
    if flag.get_action().takes_values() {
        let value = flag.get_value_names().and_then(<[_]>::first).map(ToString::to_string).unwrap_or_default();
        let choices = flag.get_possible_values();
        let choices: Vec<_> =
            choices.iter().filter(|it| !it.is_hide_set()).map(|it| format!("`{}`", it.get_name())).collect();
        if !choices.is_empty() && value != "BOOL" {
            meaning += &format!(" The choices are {}.", choices.join(", "));
        }
        default.extend(flag.get_default_values().iter().map(|it| format!("`{}`", it.display())));
        match names.last_mut() {
            Some(last) => *last += &format!(" {value}"),
            None => names.push(value),
        }
    }
    meaning.extend(flag.get_env().map(|name| format!(" `{}` also sets it.", name.display())));
    format!("| {} | {default} | {meaning} |\n", names.join(", "))
}

/// A flag that several verbs share stands once, under all their names.
fn page(mut program: Command) -> String {
    program.build();
    let mut text = format!("{INTRODUCTION}\n| Verb | What it does |\n|---|---|\n");
    let mut rows: Vec<(String, Vec<String>)> = Vec::new();
    for verb in program.get_subcommands().filter(|verb| verb.get_name() != "help") {
        let name = format!("`{}`", verb.get_name());
        text += &format!("| {name} | {}. |\n", cell(verb.get_about().unwrap()));
        for row in verb.get_arguments().filter(|flag| !flag.is_hide_set() && flag.get_id() != "help").map(row) {
            match rows.iter_mut().find(|(known, _)| *known == row) {
                Some((_, verbs)) => verbs.push(name.clone()),
                None => rows.push((row, vec![name.clone()])),
            }
        }
    }
    while let Some((_, verbs)) = rows.first().cloned() {
        text += &format!("\n## {}\n\n| Flag | Default | Meaning |\n|---|---|---|\n", verbs.join(", "));
        text.extend(rows.extract_if(.., |(_, its)| *its == verbs).map(|(row, _)| row));
    }
    text
}

#[test]
fn the_manual_has_the_flags_as_they_are() {
    let page = page(<super::Cli as clap::CommandFactory>::command());
    if std::env::var_os("ROOTSTOCK_WRITE_DOCS").is_some() {
        std::fs::write(PAGE, &page).unwrap();
    }
    assert!(std::fs::read_to_string(PAGE).unwrap() == page, "docs/flags.md is out of date; run `make docs`");
}
