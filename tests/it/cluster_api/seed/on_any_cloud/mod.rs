//! What needs a real Nova to be believed, on the embedded cloud or a real one.

mod images;
mod life;

use super::take_over;
use crate::support::management::cases;

#[tokio::test]
#[ignore = "needs etcd, kube-apiserver and helm; run by make test"]
async fn servers_and_pools() {
    let management = super::management().await;
    let mut operator = management.operator(&[]).await;
    cases!(
        &management,
        &operator,
        [
            life::a_server_with_a_volume_trunk_group_and_pool_address_leaves_nothing,
            life::novas_fault_reaches_the_condition,
            take_over::with_a_status_only_marks_are_written,
            take_over::after_a_move_only_marks_are_written,
        ]
    )
    .await;
    operator.stop().await;
}
