//! Text from a cloud or a manifest, made safe to show.

const MAX_NAMED: usize = 10;

/// With everything escaped that steers a terminal or reorders text, apart from line breaks and tabs.
pub fn printable(text: &str) -> String {
    escape(text, &['\n', '\t'])
}

/// For a part of a message, which must not pass for a line of its own.
pub fn one_line(text: &str) -> String {
    escape(text, &[])
}

/// A list on one line, short enough for a status.
pub fn summarise(items: &[String]) -> String {
    one_line(&match items.split_at_checked(MAX_NAMED) {
        Some((named, rest)) if !rest.is_empty() => format!("{} and {} more", named.join(", "), rest.len()),
        _ => items.join(", "),
    })
}

fn escape(text: &str, kept: &[char]) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        let steers = character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        match steers && !kept.contains(&character) {
            true => escaped += &format!("\\u{:04x}", u32::from(character)),
            false => escaped.push(character),
        }
    }
    escaped
}

/// The candidate that `given` is most likely a misspelling of.
pub fn nearest<'a>(given: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let plain = |text: &str| text.chars().take(255).collect::<String>().to_lowercase().replace(['_', '-'], "");
    let given = plain(given);
    let scored = candidates.into_iter().map(|name| (strsim::jaro_winkler(&given, &plain(name)), name));
    scored.filter(|(score, _)| *score >= 0.8).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, name)| name)
}
