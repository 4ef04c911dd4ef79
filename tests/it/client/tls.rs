//! Whom the client trusts.

use std::process::Stdio;

use rcgen::{BasicConstraints, CertificateParams, IsCa, KeyPair};
use rootstock::sim::Options;
use serde_json::json;
use tokio::io::{AsyncBufReadExt, BufReader};

use super::logins;
use crate::support::cloud::TestCloud;
use crate::support::program::Run;
use crate::support::servers::{Authority, address_of, listen, serve_tls};
use crate::support::shoot::Shoot;

/// A cloud that is reached only through TLS, a shoot with no CA yet, and the right CA.
pub async fn behind_tls() -> (TestCloud, Shoot, String) {
    let ((listener, address), authority) = (listen().await, Authority::named("the cloud's"));
    let options = Options { public_url: Some(format!("https://{address}")), ..Options::default() };
    let cloud = TestCloud::embedded(options).await;
    authority.terminate(listener, address_of(&cloud.auth_url));
    let mut shoot = Shoot::new(&cloud.demo().await);
    shoot.secret["authURL"] = format!("https://{address}/v3").into();
    cloud.sim().take_requests();
    (cloud, shoot, authority.pem())
}

#[tokio::test]
async fn the_right_ca_serves_every_endpoint() {
    let (_cloud, mut shoot, ca) = behind_tls().await;
    shoot.secret["caCert"] = ca.as_str().into();
    shoot.reconcile().await;
    let in_a_bundle = format!("# Two of them\n{}{ca}", Authority::named("another").pem());
    for form in [in_a_bundle, format!("\u{feff}{}", ca.replace('\n', "\r\n"))] {
        shoot.secret["caCert"] = form.into();
        shoot.reconcile().await.wrote_nothing();
    }
}

#[tokio::test]
async fn without_the_right_ca_the_password_is_not_sent() {
    let (cloud, mut shoot, _) = behind_tls().await;
    let hollow = "-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n";
    let retryable = "ERR_RETRYABLE_CONFIGURATION_PROBLEM";
    for (ca, words, code) in [
        (json!(null), "give the cloud's CA certificate", retryable),
        (json!(Authority::named("another").pem()), "give the cloud's CA certificate", retryable),
        (json!("not PEM"), "data.caCert: holds no PEM certificate", "ERR_CONFIGURATION_PROBLEM"),
        (json!(hollow), "setting up TLS", retryable),
    ] {
        shoot.secret["caCert"] = ca;
        shoot.run(&["reconcile"]).await.failed(&[words]);
        assert_eq!(shoot.error_codes(), [code]);
    }
    assert_eq!(logins(&cloud), 0);
}

#[tokio::test]
async fn insecure_counts_only_when_it_is_true() {
    let (_cloud, mut shoot, _) = behind_tls().await;
    for (insecure, code) in
        [(json!("true"), 0), (json!(" True\n"), 0), (json!(true), 0), (json!("false"), 1), (json!("1"), 1)]
    {
        shoot.secret["insecure"] = insecure;
        assert_eq!(shoot.run(&["plan"]).await.code, Some(code), "{}", shoot.secret["insecure"]);
    }
}

/// A plan on a system whose only root certificates are `roots`.
#[cfg(target_os = "linux")]
async fn plan_trusting(shoot: &Shoot, roots: &str, args: &[&str]) -> Run {
    let (file, folder) = (shoot.folder.path().join("roots.pem"), tempfile::tempdir().unwrap());
    std::fs::write(&file, roots).unwrap();
    Run::of(shoot.command(&["plan"]).args(args).env("SSL_CERT_FILE", file).env("SSL_CERT_DIR", folder.path())).await
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_given_ca_replaces_the_systems_roots() {
    let (_cloud, mut shoot, ca) = behind_tls().await;
    plan_trusting(&shoot, &ca, &[]).await.succeeded();
    shoot.secret["caCert"] = Authority::named("another").pem().into();
    plan_trusting(&shoot, &ca, &[]).await.failed(&["certificate"]);
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_system_without_roots_trusts_nobody_and_still_has_the_embedded_cloud() {
    let (_cloud, shoot, _) = behind_tls().await;
    plan_trusting(&shoot, "", &[]).await.failed(&["give the cloud's CA certificate"]);
    plan_trusting(&shoot, "", &["--sim"]).await.succeeded();
}

#[tokio::test]
async fn a_certificate_that_calls_itself_a_ca_is_trusted_when_it_is_given() {
    for (name, has_expired, is_trusted) in
        [("127.0.0.1", false, true), ("other", false, false), ("127.0.0.1", true, false)]
    {
        let (listener, address) = listen().await;
        let options = Options { public_url: Some(format!("https://{address}")), ..Options::default() };
        let cloud = TestCloud::embedded(options).await;
        let (key, mut params) = (KeyPair::generate().unwrap(), CertificateParams::new([name.into()]).unwrap());
        params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        params.not_after = rcgen::date_time_ymd(if has_expired { 2001 } else { 2999 }, 1, 1);
        let certificate = params.self_signed(&key).unwrap();
        serve_tls(&certificate, &key, listener, address_of(&cloud.auth_url));
        let mut shoot = Shoot::new(&cloud.demo().await);
        json_patch::merge(
            &mut shoot.secret,
            &json!({"authURL": format!("https://{address}/v3"), "caCert": certificate.pem()}),
        );
        assert_eq!(shoot.run(&["plan"]).await.code == Some(0), is_trusted, "{name} {has_expired}");
    }
}

/// Our own TLS library cannot make such a key, so OpenSSL serves.
#[tokio::test]
#[ignore = "needs openssl; run by make test"]
async fn a_key_on_the_curve_p_521_is_accepted() {
    let (_cloud, mut shoot, _) = behind_tls().await;
    let openssl = |line: &str| {
        let mut command = tokio::process::Command::new("openssl");
        command
            .current_dir(shoot.folder.path())
            .args(line.split(' '))
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .kill_on_drop(true);
        command
    };
    let make = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-521 -nodes -keyout key -out cert -subj /CN=a -addext subjectAltName=IP:127.0.0.1";
    assert!(openssl(make).status().await.unwrap().success());
    let mut server = openssl("s_server -accept 127.0.0.1:0 -key key -cert cert").stdin(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(server.stdout.take().unwrap()).lines();
    let mut until = async |start: &str| loop {
        if let Some(rest) = lines.next_line().await.unwrap().unwrap().strip_prefix(start) {
            return rest.to_owned();
        }
    };
    shoot.secret["authURL"] = format!("https://{}/v3", until("ACCEPT ").await).into();
    shoot.secret["caCert"] = std::fs::read_to_string(shoot.folder.path().join("cert")).unwrap().into();
    let mut plan = shoot.command(&["plan"]);
    tokio::select! {
        run = Run::of(&mut plan) => panic!("no request arrived: {}", run.stderr),
        path = until("POST ") => assert!(path.starts_with("/v3/auth/tokens")),
    }
}
