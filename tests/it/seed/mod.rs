//! Tests on a real Kubernetes API server that stands in for a seed.

mod apiserver;
mod bad_weather;
mod case;
mod cluster_api_crds;
mod contexts;
mod crds;
mod election;
mod errors;
mod gate;
mod left_alone;
mod library;
mod listing_on_any_cloud;
mod on_any_cloud;
mod operations;
mod orphans_on_any_cloud;
mod outages;
mod oversight;
mod previews;
mod process;
mod rbac;
mod restart;
mod rivals;
mod shoot_edits;
mod take_over;
mod with_terraform;
