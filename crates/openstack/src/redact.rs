//! Takes secrets out of what a server says, since servers and proxies echo what they refuse.

use regex::Regex;

const BLANK: &str = "***";
/// One character as HTML, a URL, JSON or Python may write it.
const ESCAPED: &str = r"&#?[0-9A-Za-z]+;|(?:%[0-9A-Fa-f]{2}){1,4}|(?:\\+[ux][0-9A-Fa-f]{2,4}){1,4}|\\+[nrt]|\+";

pub(super) fn blank_out(text: &str, secrets: &[&str]) -> String {
    secrets.iter().filter(|secret| !secret.is_empty()).fold(text.into(), |text, secret| without(text, secret))
}

fn without(text: String, secret: &str) -> String {
    // No encoding changes letters and digits, so most texts need no pattern to be built.
    if !secret.split(|c: char| !c.is_ascii_alphanumeric()).all(|run| text.contains(run)) {
        return text;
    }
    let pattern: String = secret.chars().map(any_spelling).collect();
    Regex::new(&pattern).map_or_else(|_| BLANK.into(), |pattern| pattern.replace_all(&text, BLANK).into())
}

fn any_spelling(character: char) -> String {
    match character.is_ascii_alphanumeric() {
        true => character.into(),
        false => format!(r"(?:{ESCAPED}|\\*{})", regex::escape(&character.to_string())),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_secret_is_found_however_it_is_escaped() {
        for echo in [
            r#"a<b "é&"#,
            r#"a<b \"\u00e9&"#,
            r#"a\u003cb \\\"é\u0026"#,
            "a&lt;b &quot;&#233;&amp;",
            "a%3Cb+%22%C3%A9%26",
            r#"a<b "\xc3\xa9&"#,
        ] {
            assert_eq!(blank_out(&format!("bad [{echo}]"), &[r#"a<b "é&"#]), "bad [***]", "{echo}");
        }
    }

    #[test]
    fn other_text_is_left() {
        assert_eq!(blank_out("my own password", &["my-password", ""]), "my own password");
    }
}
