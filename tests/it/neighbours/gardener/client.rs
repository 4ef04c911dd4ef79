//! Gardener's own client judges readiness and error codes.

use serde_json::json;

use super::{operation, try_operation};
use crate::neighbours::ids;
use crate::support::cloud::Service::Neutron;
use crate::support::cloud::{TestCloud, text};
use crate::support::seed::Seed;
use crate::support::shoot::Shoot;

#[tokio::test]
#[ignore = "needs Gardener's Go packages; run by make test-neighbours"]
async fn it_deploys_migrates_restores_and_destroys() {
    let (source, destination, cloud) = tokio::join!(Seed::start(), Seed::start(), TestCloud::start());
    for backend in ["flow", "terraform"] {
        let default = format!("--default-backend={backend}");
        let mut operators = [source.operator(&[&default]).await, destination.operator(&[]).await];
        let tenant = cloud.project(&[]).await;
        let (mut shoot, empty) = (Shoot::named(&tenant, &format!("shoot--test--{backend}")), tenant.snapshot().await);

        let created = operation(&source, "deploy", &mut shoot).await;
        assert_eq!(created["nodes"], json!([shoot.networking["nodes"]]));
        assert_eq!((&created["pods"], shoot.backend()), (&json!([shoot.networking["pods"]]), backend));
        assert!(text(&created["egress"][0]).ends_with("/32"), "{created}");
        let (built, state) = (ids(&tenant).await, shoot.status["state"].clone());

        operation(&source, "migrate", &mut shoot).await;
        operation(&source, "destroy", &mut shoot).await;
        shoot.status = json!({"state": state});
        assert_eq!(operation(&destination, "restore", &mut shoot).await, created);
        assert_eq!(operation(&destination, "deploy", &mut shoot).await, created);
        assert_eq!((ids(&tenant).await, shoot.backend()), (built, backend));

        operation(&destination, "destroy", &mut shoot).await;
        assert_eq!(tenant.snapshot().await, empty);
        for operator in &mut operators {
            operator.stop().await;
        }
    }
}

#[tokio::test]
#[ignore = "needs Gardener's Go packages; run by make test-neighbours"]
async fn it_fails_the_shoot_only_for_what_a_person_must_mend() {
    let (seed, cloud) = tokio::join!(Seed::start(), TestCloud::start());
    let (_operator, tenant) = (seed.operator(&[]).await, cloud.project(&[]).await);
    let refusal = async |verb, shoot: &Shoot| {
        let verdict = try_operation(&seed, verb, shoot).await;
        (text(&verdict["codes"][0]).to_owned(), verdict["failsShoot"] == true)
    };
    let quota = async |routers: i32| {
        let path = format!("/quotas/{}", tenant.project_id);
        cloud.admin().await.put(Neutron, &path, json!({"quota": {"router": routers}})).await;
    };

    // The pool is wrong from the start, or the mended Secret alone would get the shoot built.
    let mut shoot = Shoot::new(&tenant);
    shoot.config["floatingPoolName"] = "missing".into();
    shoot.secret["password"] = "not-the-password".into();
    assert_eq!(refusal("deploy", &shoot).await, ("ERR_INFRA_UNAUTHENTICATED".into(), true));
    shoot.secret["password"] = tenant.password.clone().into();
    assert_eq!(refusal("deploy", &shoot).await, ("ERR_CONFIGURATION_PROBLEM".into(), true));
    shoot = Shoot::new(&tenant);
    quota(0).await;
    assert_eq!(refusal("deploy", &shoot).await, ("ERR_INFRA_QUOTA_EXCEEDED".into(), true));
    quota(-1).await;
    operation(&seed, "deploy", &mut shoot).await;
    operation(&seed, "destroy", &mut shoot).await;

    let unused_port = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    shoot.secret["authURL"] = format!("http://{unused_port}/v3").into();
    assert_eq!(refusal("deploy", &shoot).await, ("ERR_RETRYABLE_INFRA_DEPENDENCIES".into(), false));
}
