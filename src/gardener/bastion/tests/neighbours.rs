//! The choice of a flavor and an image, beside upstream's own code, on seeded CloudProfiles.

use std::io::Write;
use std::process::{Command, Stdio};

use fastrand::Rng;
use k8s_openapi::jiff::Timestamp;
use serde_json::{Value, json};

use crate::gardener::api::PROVIDER_API_VERSION;
use crate::gardener::bastion::machine::{Image, Machine, choose};

const PROFILES: usize = 2000;
const ARCHITECTURES: [&str; 2] = ["amd64", "arm64"];
const BOOT_MODES: [&str; 2] = ["uefi", "bios"];
const VERSIONS: [&str; 3] = ["1.9.0", "2.0.0", "1.10.0"];

fn some<T>(random: &mut Rng, all: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut all = Vec::from_iter(all);
    random.shuffle(&mut all);
    all.truncate(random.usize(1..=all.len()));
    all
}

/// A version as the profile has it, and as its providerConfig has it.
fn version(random: &mut Rng, image: &str, number: &str, has_capabilities: bool) -> (Value, Value) {
    let classification =
        random.choice([None, Some("supported"), Some("supported"), Some("preview"), Some("deprecated")]);
    let expiry = random.choice([None, None, Some("2020-01-01T00:00:00Z"), Some("2200-01-01T00:00:00Z")]);
    let mut version = json!({"version": number, "classification": classification, "expirationDate": expiry});
    let (mut provided, region) = (json!({"version": number}), |id: String| json!({"name": "here", "id": id}));
    if has_capabilities {
        let flavors = some(random, ARCHITECTURES.into_iter().flat_map(|it| BOOT_MODES.map(|boot| (it, boot))));
        let capabilities =
            |(architecture, boot): &(&str, &str)| json!({"architecture": [architecture], "boot": [boot]});
        let flavor =
            |it| json!({"capabilities": capabilities(it), "regions": [region(format!("{image} {number} {it:?}"))]});
        version["capabilityFlavors"] = flavors.iter().map(capabilities).collect();
        provided["capabilityFlavors"] = flavors.iter().map(flavor).collect();
    } else {
        let architectures = some(random, ARCHITECTURES);
        let entry = |it| json!({"name": "here", "id": format!("{image} {number} {it}"), "architecture": it});
        provided["regions"] = some(random, &architectures).into_iter().map(entry).collect();
        provided["image"] = json!(random.bool().then(|| format!("{image} {number}")));
        version["architectures"] = json!(architectures);
    }
    (version, provided)
}

fn profile(random: &mut Rng) -> Value {
    let (has_capabilities, mut machines, mut images, mut provided) = (random.bool(), vec![], vec![], vec![]);
    for name in some(random, ["a", "b", "c", "d"]) {
        let (cpu, architecture) = (random.choice(["1", "1500m", "2", "16"]), random.choice(ARCHITECTURES));
        let mut machine = json!({"name": name, "cpu": cpu, "usable": random.u8(..5) > 0});
        match has_capabilities {
            true => machine["capabilities"] = json!({"architecture": [architecture], "boot": some(random, BOOT_MODES)}),
            false => machine["architecture"] = json!(architecture),
        }
        machines.push(machine);
    }
    for name in some(random, ["linux", "other"]) {
        let (versions, its): (Vec<_>, Vec<_>) =
            some(random, VERSIONS).into_iter().map(|number| version(random, name, number, has_capabilities)).unzip();
        images.push(json!({"name": name, "versions": versions}));
        provided.push(json!({"name": name, "versions": its}));
    }
    let (machine, image) = (random.choice(&machines).unwrap(), random.choice(&images).unwrap());
    let image = json!({"name": image["name"], "version": random.bool().then(|| &image["versions"][0]["version"])});
    let definitions =
        json!([{"name": "architecture", "values": ARCHITECTURES}, {"name": "boot", "values": BOOT_MODES}]);
    let whole = json!({
        "bastion": {"machineType": random.bool().then(|| json!({"name": machine["name"]})), "machineImage": random.bool().then_some(image)},
        "machineCapabilities": has_capabilities.then_some(definitions),
        "machineTypes": machines,
        "machineImages": images,
        "providerConfig": {"apiVersion": PROVIDER_API_VERSION, "kind": "CloudProfileConfig", "machineImages": provided},
    });
    without_nulls(whole)
}

fn without_nulls(value: Value) -> Value {
    match value {
        Value::Object(fields) => {
            fields.into_iter().filter(|it| !it.1.is_null()).map(|it| (it.0, without_nulls(it.1))).collect()
        }
        Value::Array(items) => items.into_iter().map(without_nulls).collect(),
        other => other,
    }
}

#[test]
#[ignore = "needs upstream's Go packages; run by make test-neighbours"]
fn gardener_chooses_the_same_wherever_it_finds_a_machine() {
    let mut random = Rng::with_seed(1);
    let profiles = Vec::from_iter((0..PROFILES).map(|_| profile(&mut random)));
    let mut child = Command::new("bastion-machine").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(json!(profiles).to_string().as_bytes()).unwrap();
    let theirs: Vec<Option<[String; 2]>> = serde_json::from_slice(&child.wait_with_output().unwrap().stdout).unwrap();
    let compared = Vec::from_iter(profiles.iter().zip(theirs).filter_map(|(profile, theirs)| Some((profile, theirs?))));
    assert!(compared.len() > PROFILES / 4, "upstream accepts only {}", compared.len());
    let differences = Vec::from_iter(compared.iter().filter_map(|(profile, theirs)| {
        let ours = choose(profile, "here", Timestamp::now());
        let ours = ours.map(|Machine { flavor, image: Image::Id(image) | Image::Name(image) }| [flavor, image]);
        (ours.as_ref() != Ok(theirs)).then(|| format!("{ours:?}, and not {theirs:?}, for {profile}"))
    }));
    let shortest = differences.iter().min_by_key(|text| text.len());
    assert!(
        differences.is_empty(),
        "{} of {} differ, such as {}",
        differences.len(),
        compared.len(),
        shortest.unwrap()
    );
}
