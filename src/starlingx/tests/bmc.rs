//! The BMC, power, and the login to Keystone.

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpListener;

use super::world::{SITE, World, assert_has, blueprint};
use crate::sim::{Effect, Fault};
use crate::starlingx::report::Verdict;

const BMC: &str = "{boardManagement: {type: bmc, address: 192.0.2.7, credentials: {password: {secret: bmc}}}}";

#[tokio::test]
async fn a_new_bmc_password_is_sent_once_even_after_the_host_was_in_sync() {
    let mut world = World::new(blueprint(false)).await;
    world.add("controller-0", "controller", 0, BMC);
    assert_has(world.expect("controller-0", Verdict::Waiting).await, r#"the BMC's Secret "bmc""#);
    assert_eq!(world.record("controller-0").await["administrative"], "locked");
    world.secret("bmc", &[("username", "admin")]);
    assert_has(world.expect("controller-0", Verdict::Invalid).await, r#"no text under the key "password""#);
    for password in ["first-word", "second-word"] {
        world.secret("bmc", &[("password", password)]);
        assert!(!world.preview("controller-0", false).await.contains(password));
        world.sync("controller-0").await;
        assert_eq!(world.sim.bmc_password(SITE, "controller-0").unwrap(), password);
        assert!(!world.object("Host", "controller-0").to_string().contains(password));
    }
    world.writes();
    world.restart();
    world.sync("controller-0").await;
    assert_eq!((world.writes().len(), &world.record("controller-0").await["bm_type"]), (0, &"dynamic".into()));
}

#[tokio::test]
async fn a_bmc_password_crosses_plain_http_only_if_allowed() {
    let mut world = World::standard(1).await;
    world.use_secret(&format!("http://127.0.0.1:1/v3, {}", world.sim.auth_url()));
    world.secret("bmc", &[("username", "admin"), ("password", "word")]);
    world.add("worker-0", "worker", 2, BMC);
    world.set("worker-0", "{administrativeState: locked}");
    assert_has(world.expect("worker-0", Verdict::Refused).await, "plain HTTP");
    assert_eq!(world.writes(), [""; 0]);
    let _file = world.switch("{bmc: {httpsRequired: false}}");
    world.sync("worker-0").await;
    assert_eq!(world.sim.bmc_password(SITE, "worker-0").unwrap(), "word");
}

#[tokio::test]
async fn a_login_never_falls_back_to_plain_http() {
    let mut world = World::new(blueprint(false)).await;
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    world.use_secret(&format!("https://{}/v3", listener.local_addr().unwrap()));
    world.add("controller-0", "controller", 0, "{}");
    let mut first_bytes = Vec::new();
    let answer_in_plain = async {
        loop {
            let mut stream = listener.accept().await.unwrap().0;
            first_bytes.push(stream.read_u8().await.unwrap());
            stream.write_all(b"HTTP/1.1 400 Bad Request\r\ncontent-length: 0\r\n\r\n").await.unwrap();
        }
    };
    let report =
        tokio::select! { report = world.pass("controller-0") => report, () = answer_in_plain => unreachable!() };
    const TLS_HANDSHAKE: u8 = 0x16;
    assert!(report.verdict == Verdict::Failed && !first_bytes.is_empty(), "{report:?}");
    assert!(first_bytes.iter().all(|byte| *byte == TLS_HANDSHAKE), "{first_bytes:?}");
}

#[tokio::test]
async fn a_static_host_with_a_bmc_is_started_once_and_its_power_follows_the_profile() {
    let mut world = World::standard(1).await;
    world.secret("bmc", &[("username", "admin"), ("password", "word")]);
    world.add("worker-0", "worker", 2, BMC);
    world.set("worker-0", "{administrativeState: locked, powerOn: true}");
    world.edit("Host", "worker-0", super::world::yaml(super::world::MAY_CHANGE));
    world.sim.inject(Fault::new(Effect::LoseReply).method("POST").path_contains("ihosts").times(1));
    for _ in 0..3 {
        world.pass("worker-0").await;
        world.restart();
    }
    // The password is sent again, since nothing says that it came. Then comes the one reinstall.
    assert_eq!(world.writes(), ["POST ihosts 200", "PATCH ihosts 200", "PATCH ihosts 200"]);
    assert_eq!(world.record("worker-0").await["inv_state"], "reinstalling");
    for (wanted, availability) in [("true", "online"), ("false", "power-off"), ("true", "online")] {
        world.set("worker-0", &format!("{{powerOn: {wanted}}}"));
        world.sync("worker-0").await;
        assert_eq!(world.status("worker-0")["availabilityStatus"], availability);
    }
}

#[tokio::test]
async fn a_login_that_is_not_known_to_be_new_harms_no_running_host() {
    let mut world = World::new(blueprint(false)).await;
    world.secret("bmc", &[("username", "admin"), ("password", "works")]);
    world.add("controller-0", "controller", 0, BMC);
    world.sync("controller-0").await;

    world.secret("bmc", &[("password", "new")]);
    let file = world.switch("{bmc: {httpsRequired: true}}");
    world.sync("controller-0").await;
    assert_has(&world.warnings[0], "has changed, and is not applied");
    drop(file);

    world.edit("Host", "controller-0", serde_json::json!({"metadata": {"annotations": null}}));
    world.secret("bmc", &[("username", "stale")]);
    world.expect("controller-0", Verdict::Stopped).await;
    assert_eq!(world.sim.bmc_password(SITE, "controller-0").unwrap(), "works");
}
