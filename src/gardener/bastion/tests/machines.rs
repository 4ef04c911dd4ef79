//! Which flavor and image a CloudProfile gives.

use serde_json::{Value, json};

use crate::gardener::bastion::machine::{Image, Machine, choose};

/// The flavor and the image, or the problem.
fn chosen(mut profile: Value, change: Value) -> String {
    json_patch::merge(&mut profile, &change);
    match choose(&profile, "here", "2026-06-01T00:00:00Z".parse().unwrap()) {
        Ok(Machine { flavor, image: Image::Id(id) }) => format!("{flavor} id {id}"),
        Ok(Machine { flavor, image: Image::Name(name) }) => format!("{flavor} name {name}"),
        Err(problems) => problems.to_string(),
    }
}

#[test]
fn by_architecture() {
    let regional = |version: &str| {
        let regions = json!([
            {"name": "there", "id": "wrong"},
            {"name": "here", "id": format!("{version}-arm"), "architecture": "arm64"},
            {"name": "here", "id": version},
        ]);
        json!({"version": version, "regions": regions})
    };
    let (past, future) = ("2026-01-01T00:00:00Z", "2027-01-01T00:00:00Z");
    let profile = json!({
        "machineTypes": [
            {"name": "arm", "cpu": "1", "architecture": "arm64"},
            {"name": "unusable", "cpu": "500m", "usable": false},
            {"name": "large", "cpu": "16"}, {"name": "small", "cpu": 2}, {"name": "small-too", "cpu": "2000m"},
        ],
        "machineImages": [
            {"name": "retired", "versions": [{"version": "9.0", "classification": "deprecated"}]},
            {"name": "linux", "versions": [
                {"version": "1.9.0", "classification": "supported"},
                {"version": "1.10", "expirationDate": future},
                {"version": "1.10.0-rc1"},
                {"version": "2.0", "classification": "preview"},
                {"version": "3.0", "classification": "supported", "expirationDate": past},
                {"version": "4.0", "lifecycle": [{"classification": "preview"}, {"classification": "supported", "startTime": future}]},
            ]},
            {"name": "global", "versions": [{"version": "22.04"}]},
        ],
        "providerConfig": {"machineImages": [
            {"name": "linux", "versions": [regional("1.9.0"), regional("1.10")]},
            {"name": "global", "versions": [{"version": "22.04", "image": "everywhere"}]},
        ]},
    });
    let with = |bastion: Value| chosen(profile.clone(), json!({"bastion": bastion}));
    assert_eq!(with(Value::Null), "small id 1.10");
    assert_eq!(with(json!({"machineType": {"name": "large"}})), "large id 1.10");
    assert_eq!(with(json!({"machineImage": {"name": "linux", "version": "1.9.0"}})), "small id 1.9.0");
    assert_eq!(with(json!({"machineImage": {"name": "global"}})), "small name everywhere");
    let for_both = json!([{"name": "linux", "versions": [{"version": "1.10", "architectures": ["amd64", "arm64"]}]}]);
    assert_eq!(chosen(profile.clone(), json!({"machineImages": for_both})), "arm id 1.10-arm");
    for (bastion, words) in [
        (
            json!({"machineType": {"name": "larg"}}),
            r#"machineType.name: "larg" is not in the profile; did you mean "large"?"#,
        ),
        (json!({"machineType": {"name": "arm"}}), r#"no supported version runs on machine type "arm""#),
        (json!({"machineImage": {"name": "linux", "version": "2.0"}}), "bastion.machineImage: no supported version"),
        (json!({"machineImage": {"name": "linux", "version": "7"}}), r#"machineImage.version: "7" is not in"#),
        (
            json!({"machineImage": {"name": "linux", "version": "1.10.0-rc1"}}),
            r#"has no image for "linux" "1.10.0-rc1""#,
        ),
        (json!({"machineImage": "linux"}), "spec.bastion.machineImage: invalid type"),
    ] {
        let problem = with(bastion);
        assert!(problem.contains(words), "{problem}");
    }
}

#[test]
fn by_capabilities_in_the_order_of_preference() {
    let flavor = |id, boot| json!({"capabilities": {"boot": [boot]}, "regions": [{"name": "here", "id": id}]});
    let profile = json!({
        "machineCapabilities": [{"name": "architecture", "values": ["amd64"]}, {"name": "boot", "values": ["uefi", "bios"]}],
        "machineTypes": [{"name": "any", "cpu": "1"}, {"name": "old", "cpu": "2", "capabilities": {"boot": ["bios"]}}],
        "machineImages": [{"name": "linux", "versions": [
            {"version": "1.0", "capabilityFlavors": [{"boot": ["bios"]}, {"boot": ["uefi"]}]},
            {"version": "2.0", "capabilityFlavors": [{"boot": ["uefi"]}]},
        ]}],
        "providerConfig": {"machineImages": [{"name": "linux", "versions": [
            {"version": "1.0", "capabilityFlavors": [flavor("1-bios", "bios"), flavor("1-uefi", "uefi")]},
            {"version": "2.0", "capabilityFlavors": [flavor("2-uefi", "uefi")]},
        ]}]},
    });
    let with = |bastion: Value| chosen(profile.clone(), json!({"bastion": bastion}));
    assert_eq!(with(Value::Null), "any id 2-uefi");
    assert_eq!(with(json!({"machineType": {"name": "old"}})), "old id 1-bios");
    assert_eq!(with(json!({"machineImage": {"name": "linux", "version": "1.0"}})), "any id 1-uefi");
}
