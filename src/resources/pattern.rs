//! Patterns for subnet names: a glob, `~` and a regular expression, and `!` before either.

use globset::{GlobBuilder, GlobMatcher};
use regex::{Regex, RegexBuilder};
use regex_syntax::hir::{Class, Hir, HirKind};

use super::CloudResource;
use crate::openstack::neutron::Subnet;

const LONGEST: usize = 255;
const MAX_REGEX: usize = 1 << 20;
/// The glob library panics on an expression that its regex engine finds too deep.
const MAX_BRACES: usize = 16;

#[derive(Debug, Clone)]
pub struct Pattern {
    negated: bool,
    matcher: Matcher,
}

#[derive(Debug, Clone)]
enum Matcher {
    Everything,
    Glob(GlobMatcher),
    Regex(Regex),
}

impl Pattern {
    pub fn parse(text: &str) -> Result<Self, String> {
        if text.chars().count() > LONGEST {
            return Err(format!("is longer than {LONGEST} characters"));
        }
        let (negated, rest) = text.strip_prefix('!').map_or((false, text), |rest| (true, rest));
        let matcher = match rest.strip_prefix('~') {
            _ if text.is_empty() => Matcher::Everything,
            Some(expression) => Matcher::Regex(whole_name(expression)?),
            None => Matcher::Glob(glob(rest)?),
        };
        Ok(Self { negated, matcher })
    }

    /// Only the empty pattern takes an unnamed subnet.
    pub fn matches(&self, name: &str) -> bool {
        let found = match &self.matcher {
            Matcher::Everything => return true,
            Matcher::Glob(glob) => glob.is_match(name),
            Matcher::Regex(regex) => regex.is_match(name),
        };
        !name.is_empty() && found != self.negated
    }

    /// A name that matches, for furnishing the embedded cloud. `None` where the pattern is negated
    /// or empty, since then most names do.
    pub fn example(&self) -> Option<String> {
        let expression = match &self.matcher {
            Matcher::Everything => return None,
            Matcher::Glob(glob) => glob.glob().regex(),
            Matcher::Regex(regex) => regex.as_str(),
        };
        let parsed = regex_syntax::ParserBuilder::new().utf8(false).build().parse(expression).ok()?;
        String::from_utf8(sample(&parsed)).ok().filter(|name| self.matches(name))
    }

    /// The IDs of the matching subnets: IPv4 first, which every cluster needs, then by name.
    pub fn select(&self, subnets: &[Subnet]) -> Vec<String> {
        let mut matching: Vec<_> = subnets.iter().filter(|subnet| self.matches(subnet.name())).collect();
        matching.sort_by_key(|subnet| (subnet.cidr.addr().is_ipv6(), subnet.name(), subnet.id()));
        matching.iter().map(|subnet| subnet.id().to_owned()).collect()
    }
}

fn sample(expression: &Hir) -> Vec<u8> {
    const PLAIN: &[u8] = b"abcdefghijklmnopqrstuvwxyz0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ-_. ";
    let holds = |class: &Class, byte: u8| match class {
        Class::Unicode(class) => class.iter().any(|range| (range.start()..=range.end()).contains(&char::from(byte))),
        Class::Bytes(class) => class.iter().any(|range| (range.start()..=range.end()).contains(&byte)),
    };
    match expression.kind() {
        HirKind::Empty | HirKind::Look(_) => Vec::new(),
        HirKind::Literal(literal) => literal.0.to_vec(),
        HirKind::Class(class) => PLAIN.iter().copied().find(|byte| holds(class, *byte)).into_iter().collect(),
        HirKind::Repetition(repetition) => sample(&repetition.sub).repeat(repetition.min.max(1) as usize),
        HirKind::Capture(group) => sample(&group.sub),
        HirKind::Concat(parts) => parts.iter().flat_map(sample).collect(),
        HirKind::Alternation(choices) => choices.first().map(sample).unwrap_or_default(),
    }
}

fn glob(text: &str) -> Result<GlobMatcher, String> {
    if text.matches('{').count() > MAX_BRACES {
        return Err(format!("has more than {MAX_BRACES} braces"));
    }
    let glob = GlobBuilder::new(text).literal_separator(true).backslash_escape(true).build();
    Ok(glob.map_err(|error| format!("is not a glob: {}", error.kind()))?.compile_matcher())
}

fn whole_name(expression: &str) -> Result<Regex, String> {
    let build = |text: &str| {
        RegexBuilder::new(text).size_limit(MAX_REGEX).build().map_err(|error| {
            let error = error.to_string();
            format!("is not a regular expression: {}", error.lines().last().unwrap_or_default())
        })
    };
    // Checked alone first, so that a stray parenthesis cannot close our group.
    build(expression)?;
    build(&format!("^(?:{expression})$"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patterns_match_whole_names() {
        for (pattern, name, expected) in [
            ("ext-*", "ext-a", true),
            ("ext-*", "my-ext-a", false),
            ("ext", "ext-a", false),
            ("*", "a/b", false),
            ("ext-{a,b}?", "ext-b1", true),
            ("ext-[a-c]", "ext-d", false),
            ("~ext-\\d+|x", "ext-12", true),
            ("~ext-\\d+|x", "ext-12b", false),
            ("!ext-*", "other", true),
            ("!~ext-.*", "ext-a", false),
            ("!ext-*", "", false),
            ("", "", true),
        ] {
            assert_eq!(Pattern::parse(pattern).unwrap().matches(name), expected, "{pattern} on {name}");
        }
    }

    #[test]
    fn examples_match_their_patterns() {
        for (pattern, example) in [("ext-*", "ext-a"), ("~^fip-\\d{2}(-x|-y)?$", "fip-00-x"), ("plain", "plain")] {
            assert_eq!(Pattern::parse(pattern).unwrap().example().as_deref(), Some(example));
        }
    }

    #[test]
    fn a_broken_pattern_says_what_it_is_not() {
        assert!(Pattern::parse("~a)(b").unwrap_err().starts_with("is not a regular expression"));
        assert!(Pattern::parse("a[").unwrap_err().starts_with("is not a glob"));
        assert!(Pattern::parse(&format!("{}{}", "{a,".repeat(60), "}".repeat(60))).unwrap_err().contains("braces"));
    }
}
