//! The ranges from which a bastion lets SSH in.

use std::net::IpAddr;

use ipnet::IpNet;

use crate::gardener::api::IpBlock;
use crate::gardener::validation::Problems;

/// Neutron's rules only allow, so a block with exceptions becomes the ranges around them.
pub fn ranges<'a>(blocks: impl IntoIterator<Item = &'a IpBlock>) -> Result<Vec<IpNet>, Problems> {
    let (mut ranges, mut problems) = (Vec::new(), Problems::default());
    for (index, block) in blocks.into_iter().enumerate() {
        let path = format!("spec.ingress[{index}].ipBlock");
        let Some(range) = parse(&block.cidr) else {
            problems.add(format!("{path}.cidr"), format!("{:?} is no range such as 192.0.2.1/32", block.cidr));
            continue;
        };
        let mut exceptions = Vec::new();
        for (index, text) in block.except.iter().flatten().enumerate() {
            match parse(text).filter(|exception| range.contains(exception)) {
                Some(exception) => exceptions.push(exception),
                None => problems.add(format!("{path}.except[{index}]"), format!("{text:?} is no range within {range}")),
            }
        }
        ranges.extend(without(range, &exceptions));
    }
    problems.or(ranges)
}

/// A slip in the length would otherwise open a whole network in silence.
pub fn widening(block: &IpBlock) -> Option<String> {
    let (range, address) = (parse(&block.cidr)?, block.cidr.split_once('/')?.0.parse::<IpAddr>().ok()?.to_canonical());
    (address != range.addr())
        .then(|| format!("spec.ingress: {} lets in all of {range}, and not only {address}", block.cidr))
}

/// As Go reads it: host bits are dropped, and an IPv4 address in IPv6's spelling is IPv4.
fn parse(text: &str) -> Option<IpNet> {
    let (address, length) = text.split_once('/')?;
    let (address, length): (IpAddr, u8) = (address.parse().ok()?, length.parse().ok()?);
    let length = if address.to_canonical() == address { length } else { length.checked_sub(96)? };
    Some(IpNet::new(address.to_canonical(), length).ok()?.trunc())
}

fn without(range: IpNet, exceptions: &[IpNet]) -> Vec<IpNet> {
    if exceptions.iter().any(|exception| exception.contains(&range)) {
        return Vec::new();
    }
    if !exceptions.iter().any(|exception| range.contains(exception)) {
        return vec![range];
    }
    let halves = range.subnets(range.prefix_len() + 1).into_iter().flatten();
    halves.flat_map(|half| without(half, exceptions)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(cidr: &str, except: &[&str]) -> Result<Vec<IpNet>, Problems> {
        ranges([&IpBlock { cidr: cidr.into(), except: Some(except.iter().map(|text| (*text).into()).collect()) }])
    }

    #[test]
    fn an_address_is_let_in_exactly_if_it_is_in_the_block_and_in_no_exception() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..200 {
            let except = [(); 3].map(|()| format!("192.0.2.{}/{}", random.u8(128..), random.u8(25..=32)));
            let found = of("192.0.2.200/25", &except.each_ref().map(String::as_str)).unwrap();
            for last in 0..=255 {
                let address = IpAddr::from([192, 0, 2, last]);
                let is_excepted = except.iter().any(|text| text.parse::<IpNet>().unwrap().contains(&address));
                let admitting = found.iter().filter(|range| range.contains(&address)).count();
                assert_eq!(admitting, usize::from(last >= 128 && !is_excepted), "{address} with {except:?}");
            }
        }
    }

    #[test]
    fn both_families_are_read() {
        let texts = |cidr, except| of(cidr, except).unwrap().iter().map(IpNet::to_string).collect::<Vec<_>>();
        assert_eq!(texts("2001:db8::1/32", &["2001:db8::/33"]), ["2001:db8:8000::/33"]);
        assert_eq!(texts("::ffff:192.0.2.7/128", &[]), ["192.0.2.7/32"]);
        assert_eq!(texts("::/0", &["::1/128"]).len(), 128);
    }

    #[test]
    fn only_host_bits_are_warned_of() {
        let warning = |cidr: &str| widening(&IpBlock { cidr: cidr.into(), except: None });
        assert!(warning("192.0.2.7/24").unwrap().ends_with("lets in all of 192.0.2.0/24, and not only 192.0.2.7"));
        assert_eq!(["192.0.2.7/32", "192.0.2.0/24", "::ffff:192.0.2.7/128"].map(warning), [None, None, None]);
    }

    #[test]
    fn what_is_no_range_opens_nothing() {
        for cidr in ["", "192.0.2.1", "192.0.2.1/33", "192.0.2.1/", "010.0.0.1/8", "any", "::ffff:1.2.3.4/8"] {
            assert!(of(cidr, &[]).unwrap_err().to_string().starts_with("spec.ingress[0].ipBlock.cidr: "), "{cidr}");
        }
        for except in ["", "198.51.100.0/24", "192.0.0.0/8", "::/0"] {
            assert!(of("192.0.2.0/24", &[except]).unwrap_err().to_string().contains(".except[0]: "), "{except}");
        }
    }
}
