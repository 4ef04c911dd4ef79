//! Microversions of the form `2.N`, as Nova and Manila negotiate them.

use std::ops::RangeInclusive;

use super::reply::{Outcome, Refusal};

/// The `N` that was asked for, or the lowest one if none was.
pub fn negotiate(asked: Option<&str>, supported: RangeInclusive<u32>) -> Outcome<u32> {
    let (lowest, highest) = (*supported.start(), *supported.end());
    let Some(asked) = asked else { return Ok(lowest) };
    let parts = asked.split_once('.');
    match parts.and_then(|(major, minor)| Some((major.parse::<u32>().ok()?, minor.parse().ok()?))) {
        Some((2, minor)) if supported.contains(&minor) => Ok(minor),
        Some(_) => Err(Refusal::new(
            406,
            format!(
                "Version {asked} is not supported by the API. \
                 Minimum is 2.{lowest} and maximum is 2.{highest}."
            ),
        )),
        None => Err(Refusal::new(
            400,
            format!(
                "API Version String {asked} is of invalid format. \
                 Must be of format MajorNum.MinorNum."
            ),
        )),
    }
}
