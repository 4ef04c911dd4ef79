//! The controllers on a real API server.

mod case;
mod flags;
mod identity;
mod listing;
mod newer_schema;
mod on_any_cloud;
mod pause;
mod pools;
mod servers;
mod take_over;
mod webhook;

use crate::support::management::{Management, cases};

async fn management() -> Management {
    Management::start(&["openstackserver", "openstackfloatingippool"]).await
}

#[tokio::test]
#[ignore = "needs etcd, kube-apiserver and helm; run by make test"]
async fn servers_and_pools() {
    let management = management().await;
    let mut operator = management.operator(&[]).await;
    cases!(
        &management,
        &operator,
        [
            flags::a_hundred_servers_cause_one_login,
            pools::fifty_claims_get_fifty_addresses,
            pools::fifty_claims_stop_at_max_ips,
            pools::retain_reuses_and_the_pools_deletion_waits_and_sweeps,
            pools::pre_allocated_addresses_go_first_and_are_never_changed,
            pools::the_network_must_be_beyond_doubt,
            pools::a_lost_reply_or_a_failed_tagging_leaks_nothing,
            pools::namesakes_in_two_namespaces_share_no_address,
            pools::a_full_quota_is_reported_to_the_pool_and_its_claim,
            servers::a_name_without_a_match_is_reported_until_it_has_one,
            servers::a_refused_create_is_tried_again,
            servers::each_state_in_nova_shows_and_none_is_final,
            servers::a_failed_look_up_is_reported_and_passes,
            servers::a_lost_server_is_not_made_again_even_without_a_status,
            servers::user_data_comes_from_its_secret_and_shows_nowhere,
            servers::an_image_that_becomes_available_wakes_its_server,
            servers::an_address_that_cannot_be_attached_yet_is_kept,
            servers::a_server_keeps_its_address_when_the_ipaddress_is_deleted,
            servers::a_slow_deletion_keeps_the_finalizer,
            identity::each_secret_trusts_its_own_ca,
            identity::the_references_region_wins,
            identity::a_mended_secret_is_noticed,
            identity::a_cluster_identity_serves_the_namespaces_that_it_selects,
            identity::another_projects_credentials_make_and_forget_nothing,
            identity::deletion_outlives_the_secret_and_the_cluster,
            identity::a_secret_is_read_in_any_encoding_and_a_bad_one_is_named,
            pause::a_server_follows_its_clusters_pause_and_its_own,
            pause::a_pool_skips_what_is_paused,
            pause::a_move_deletes_nothing_in_the_cloud,
            pause::an_address_that_moves_is_not_released,
            take_over::a_server_that_upstream_gave_up_on_is_made,
            take_over::addresses_that_upstream_did_not_tag_do_not_leak,
            take_over::an_address_that_two_claims_hold_stays_until_both_end,
        ]
    )
    .await;
    operator.stop().await;

    // Each of these runs an operator for one namespace. The first counts all writes and the last changes a CRD.
    cases!(&management, &operator, [flags::resyncs_write_nothing]).await;
    cases!(
        &management,
        &operator,
        [
            flags::only_the_chosen_namespace_and_label_are_served,
            flags::ca_certs_serve_a_secret_that_brings_none,
            listing::a_restart_lists_the_project_and_still_finds_what_has_changed
        ]
    )
    .await;
    cases!(&management, &operator, [newer_schema::an_object_that_does_not_decode_harms_only_itself]).await;
}
