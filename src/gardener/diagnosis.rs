//! Finds the cloud's reply in the provider's words, so that it is classified as flow's would be.

use crate::openstack::Kind;
use crate::terraform::Diagnostic;

/// Providers before 3.0 put some statuses into words. Newer ones always give the number.
const PHRASES: [(&str, u16); 4] =
    [("Bad request with:", 400), ("Request forbidden:", 403), ("Resource not found", 404), ("Too many requests", 429)];

/// The relay's status for a timeout, after which the cloud may still be at work, and for a
/// `Retry-After`. No provider has words for it, so the number always shows.
pub const NOT_NOW: u16 = 599;

/// Where no reply of a service shows, the failure counts as transient.
pub fn kind(diagnostic: &Diagnostic) -> Kind {
    let text = &diagnostic.text;
    let numbered = text.split_once("but got ").and_then(|(_, rest)| Some((rest.get(..3)?.parse().ok()?, rest)));
    let worded = || PHRASES.iter().find_map(|(phrase, status)| Some((*status, text.split_once(phrase)?.1)));
    let Some((status, rest)) = numbered.or_else(worded) else { return Kind::Unavailable };
    if status == NOT_NOW {
        return Kind::TimedOut;
    }
    let body =
        rest.find('{').and_then(|start| serde_json::Deserializer::from_str(&rest[start..]).into_iter().next()?.ok());
    Kind::of_reply(status, &body.unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn old_and_new_providers_words_are_understood() {
        let body = |name: &str| format!(r#"{{"NeutronError": {{"type": "{name}", "message": "no"}}}}"#);
        let numbered = "Error creating x: Expected HTTP response code [201 202] when accessing [POST u], but got";
        for (text, expected) in [
            (format!("{numbered} 409 instead {}", body("OverQuota")), Kind::Quota),
            (format!("{numbered} 403 instead: {}: more", body("PolicyNotAuthorized")), Kind::Forbidden),
            (format!("{numbered} 403 instead: <html>no</html>"), Kind::Unavailable),
            (format!("x: Bad request with: [POST u], error message: {}", body("BadRequest")), Kind::Invalid),
            (
                format!("x: Request forbidden: [POST u], error message: {}", body("PolicyNotAuthorized")),
                Kind::Forbidden,
            ),
            ("x: Too many requests have been sent".into(), Kind::RateLimited),
            ("x: invalid character '<' looking for beginning of value".into(), Kind::Unavailable),
        ] {
            assert_eq!(kind(&Diagnostic { address: None, text: text.clone() }), expected, "{text}");
        }
    }
}
