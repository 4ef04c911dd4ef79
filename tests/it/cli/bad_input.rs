//! Input that is refused, with the file and the cause, and never with a Secret's value.

use super::{Desk, EXAMPLE, edited, example_at};
use crate::support::program::Run;
use crate::support::servers::Tripwire;

async fn refused(contents: impl AsRef<[u8]>, words: &[&str]) -> Run {
    let desk = Desk::new();
    desk.write("bad.yaml", contents);
    let run = desk.run("reconcile --sim -f bad.yaml").await.failed(&["bad.yaml"]).said(words);
    assert_eq!(run.stdout, "");
    assert!(!run.stderr.contains("my-password"), "{}", run.stderr);
    run
}

#[tokio::test]
async fn a_slip_at_the_password_does_not_show_it() {
    let (desk, keystone) = (Desk::new(), Tripwire::set());
    let example = example_at(&keystone.url);
    let line = format!("line {},", example.lines().position(|line| line.contains("password:")).unwrap() + 1);
    for (slip, words) in [
        ("password: \"hunter2", [&*line, "quoted scalar"]),
        ("password: hunter2: x", [&line, "mapping values"]),
        ("password:hunter2", [&line, "expected ':'"]),
        ("password: *hunter2", [&line, "in quotes"]),
        ("password: @hunter2", [&line, "in quotes"]),
        ("password: !hunter2 x", [&line, "in quotes"]),
        ("password: !!int hunter2", [&line, "in quotes"]),
        ("password: {hunter2, hunter2}", [&line, "given twice"]),
        ("password: hunter2\n  password: hunter2", ["\"password\"", "given twice"]),
        ("password: hunter2\n  username: again", ["\"username\"", "given twice"]),
        ("password: hunter2\n\tinsecure: x", ["line", "tab"]),
        ("password hunter2: x", ["stringData", "key: value"]),
        ("password=hunter2: 1", ["stringData", "key: value"]),
        ("password: [hunter2]", ["stringData.password", "in quotes"]),
        ("password: 20202020e999", [&line, "in quotes"]),
        ("password: 20202020", ["stringData.password", "in quotes"]),
        ("password: x\ndata:\n  password: hunter2!", ["data.password", "not base64"]),
    ] {
        desk.write("bad.yaml", edited(&example, "password: sim-password", slip));
        let run = desk.run("reconcile -o yaml --log-level debug -f bad.yaml").await.failed(&["bad.yaml"]).said(&words);
        let output = run.stdout + &run.stderr;
        assert!(!output.contains("hunter") && !output.contains("20202020"), "{output}");
    }
    desk.write("bad.yaml", edited(&example, "stringData:", "stringdata:"));
    desk.run("plan -f bad.yaml").await.failed(&["bad.yaml", "neither data nor stringData"]);
    assert!(!keystone.was_touched());
}

#[tokio::test]
async fn a_wrong_field_is_named() {
    for (from, to, words) in [
        ("sshPublicKey:", "sshPublickey:", ["spec.sshPublickey", "did you mean \"sshPublicKey\""]),
        ("  annotations:", "  anotations:", ["metadata.anotations", "did you mean \"annotations\""]),
        ("    name: cloudprovider", "    nme: cloudprovider", ["spec.secretRef.nme", "did you mean \"name\""]),
        ("  region: RegionOne\n", "", ["missing field", "region"]),
        ("region: RegionOne", "region: [1]", ["spec.region", "expected a string"]),
        ("\n  name: garden\n", "\n", ["metadata.name", "required"]),
        ("\n  namespace: shoot--demo--garden", "", ["metadata.namespace", "-n"]),
        ("namespace: shoot--demo--garden", "namespace: My/Shoot", ["metadata.namespace", "lower-case"]),
    ] {
        refused(edited(EXAMPLE, from, to), &words).await;
    }
}

#[tokio::test]
async fn without_an_infrastructure_it_says_what_there_is() {
    refused(edited(EXAMPLE, "kind: Infrastructure\n", "kind: Worker\n"), &["no Infrastructure", "Worker"]).await;
    refused(edited(EXAMPLE, "type: openstack", "type: aws"), &["no Infrastructure", "of type \"aws\""]).await;
    let many: String = (0..500).map(|number| format!("---\nkind: \"K\\e{number}\"\n")).collect();
    assert!(!refused(many, &["and 490 more"]).await.stderr.contains('\x1b'));

    let desk = Desk::new();
    desk.write("empty.yaml", "");
    desk.run("plan --sim -f empty.yaml").await.failed(&["no Infrastructure", "it holds nothing"]);
    desk.run("plan --sim -f absent.yaml").await.failed(&["absent.yaml", "No such file"]);
}

#[tokio::test]
async fn two_infrastructures_may_not_share_a_namespace() {
    let desk = Desk::with_example();
    desk.write("two.yaml", edited(EXAMPLE, "\n  name: garden\n", "\n  name: other\n"));
    desk.run("plan --sim -f in.yaml two.yaml").await.failed(&["shoot--demo--garden has two Infrastructures"]);
}

#[tokio::test]
async fn what_pasting_leaves_is_pointed_out() {
    refused(format!("```yaml\n{EXAMPLE}```\n"), &["line 1, column 1"]).await;
    refused("apiVersion:\u{a0}v1\nkind: Secret\n", &["line 2, column"]).await;
    refused("// mine\n{\n  \"kind\": \"List\"\n}\n", &["line 3, column"]).await;
    refused("{\"kind\": \"List\"}\n{\"kind\": \"List\"}\n", &["line 2, column 1"]).await;
    refused(edited(EXAMPLE, "---\n", ""), &["\"apiVersion\" is given twice", "`---`"]).await;
}

#[tokio::test]
async fn what_is_not_a_manifest_is_refused() {
    refused(b"\n\x89PNG\xff", &["line 2 is not UTF-8"]).await;
    refused(b"\xff\xfea\0b", &["is not UTF-16"]).await;
    refused(b"k\0i\0n\0d\0", &["NUL bytes"]).await;
    refused("export OS_PASSWORD=my-password\n", &["plain text"]).await;
}

#[tokio::test]
async fn input_has_limits() {
    let level = |n: usize| format!("a{n}: &a{n} [{}]\n", vec![format!("*a{}", n - 1); 9].join(", "));
    refused(format!("a0: &a0 x\n{}", (1..12).map(level).collect::<String>()), &["aliases expand"]).await;
    refused(format!("a: &a {}\nb: [{}]", "x".repeat(1 << 20), "*a, ".repeat(90)), &["over the limit of 64 MiB"]).await;
    refused("[".repeat(100_000), &["deeper than the limit of 64"]).await;
    refused("- ".repeat(100), &["deeper than the limit of 64"]).await;
    refused(vec![b'#'; (64 << 20) + 1], &["limit of 64 MiB"]).await;
}
