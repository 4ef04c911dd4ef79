//! Many servers of one project are checked by one listing.

use futures::future::join_all;
use serde_json::json;

use super::case::{Case, SERVER};
use crate::cluster_api::project::Project;
use crate::support::apiserver::wait_until;
use crate::support::cloud::Service::Nova;
use crate::support::management::Stage;

const COUNT: usize = 40;

pub async fn a_restart_lists_the_project_and_still_finds_what_has_changed(Stage { management, name, .. }: Stage<'_>) {
    let project = Project::embedded(|_| ()).await;
    let space = management.space("listed", &project).await;
    let mut first = management.operator(&["--namespace=listed"]).await;
    let case = Case { stage: Stage { management, operator: &first, name }, space, project };
    let names = Vec::from_iter((0..COUNT).map(|index| format!("s{index}")));
    let ids = join_all(names.iter().map(|name| case.boot(name, json!({})))).await;
    let Case { space, project, .. } = case;
    first.stop().await;
    project.delete(Nova, &format!("/servers/{}", ids[20])).await;
    project.sim().set_server_status(&ids[30], "ERROR", Some("on fire")).unwrap();

    let mut second = management.operator(&["--namespace=listed"]).await;
    wait_until("each has had a run", async || names.iter().all(|name| space.runs(&second, SERVER, name) > 0)).await;
    let requests = space.cloud_requests(&second);
    assert!(requests.len() < COUNT, "{requests:#?}");
    space.wait_for_reason(SERVER, "s30", "Ready", "InstanceStateError", "on fire").await;
    space.wait_for_reason(SERVER, "s20", "Ready", "InstanceNotFound", "").await;

    // The listing is still there, and older than the change.
    project.sim().set_server_status(&ids[35], "ERROR", Some("flooded")).unwrap();
    space.poke(SERVER, "s35").await;
    space.wait_for_reason(SERVER, "s35", "Ready", "InstanceStateError", "flooded").await;
    assert_eq!(second.writes(), [""; 0]);
    second.stop().await;
}
