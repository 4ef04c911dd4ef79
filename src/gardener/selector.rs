//! Chooses the backend for one operation.

use super::api::annotation::{RETURN_TO_TERRAFORM, USE_FLOW, USE_FLOW_ANY_PROVIDER};
use super::api::{Cluster, Infrastructure, is_true};
use super::backend_name::Backend;
use super::status::Operation;

/// `stored` is the backend whose state the object has.
pub fn select(
    operation: Operation,
    infra: &Infrastructure,
    cluster: Option<&Cluster>,
    stored: Option<Backend>,
    default: Backend,
) -> Backend {
    match (operation, stored) {
        // With no state, only flow can find what the cloud holds.
        (Operation::Delete | Operation::Restore | Operation::Migrate, _) => stored.unwrap_or(Backend::Flow),
        (_, Some(Backend::Flow)) if asks_to_return(infra) && use_flow(infra, cluster, false) != Some(true) => {
            Backend::Terraform
        }
        (_, Some(Backend::Flow)) => Backend::Flow,
        _ => match use_flow(infra, cluster, stored.is_none()) {
            Some(true) => Backend::Flow,
            Some(false) => Backend::Terraform,
            None => stored.unwrap_or(default),
        },
    }
}

pub fn asks_to_return(infra: &Infrastructure) -> bool {
    infra.annotation(RETURN_TO_TERRAFORM).is_some_and(is_true)
}

/// The annotations, in the order in which upstream's webhook would have copied them.
fn use_flow(infra: &Infrastructure, cluster: Option<&Cluster>, is_new: bool) -> Option<bool> {
    let on_shoot = |key| cluster?.shoot_annotation(key);
    if let Some(value) = on_shoot(USE_FLOW_ANY_PROVIDER).or(on_shoot(USE_FLOW)) {
        return Some(is_true(value));
    }
    let on_seed = |word: &str| {
        cluster
            .and_then(|cluster| cluster.seed_annotation(USE_FLOW))
            .is_some_and(|value| value.eq_ignore_ascii_case(word))
    };
    if on_seed("true") || (is_new && on_seed("new")) {
        return Some(true);
    }
    // The webhook never stamped a Seed's `false`, so it overrides only the default.
    let own = infra.annotation(USE_FLOW).or(infra.annotation(USE_FLOW_ANY_PROVIDER));
    own.map(is_true).or(on_seed("false").then_some(false))
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::Backend::{Flow, Terraform};
    use super::*;

    /// `annotations` is such as `shoot:G=true seed:P=new`, where P is the provider's key and G the general one.
    fn choose(operation: Operation, annotations: &str, stored: Option<Backend>, default: Backend) -> Backend {
        let mut on = json!({"infra": {}, "shoot": {}, "seed": {}});
        for entry in annotations.split_whitespace() {
            let [object, key, value] = entry.split([':', '=']).collect::<Vec<_>>()[..] else { panic!("{entry}") };
            let keys = [("P", USE_FLOW), ("G", USE_FLOW_ANY_PROVIDER), ("return", RETURN_TO_TERRAFORM)];
            on[object][keys.iter().find(|(short, _)| *short == key).unwrap().1] = value.into();
        }
        let object = |name: &str, spec: Value| json!({"metadata": {"annotations": on[name]}, "spec": spec});
        let infra = object("infra", json!({"type": "openstack", "region": "r", "secretRef": {}}));
        let cluster =
            json!({"metadata": {}, "spec": {"shoot": object("shoot", json!({})), "seed": object("seed", json!({}))}});
        let (infra, cluster) = (serde_json::from_value(infra).unwrap(), serde_json::from_value(cluster).unwrap());
        select(operation, &infra, Some(&cluster), stored, default)
    }

    #[test]
    fn the_shoot_comes_before_the_seed_before_the_object() {
        for (annotations, expected) in [
            ("shoot:G=true shoot:P=false", Flow),
            ("shoot:P=false seed:P=true infra:P=true", Terraform),
            ("shoot:P=yes", Terraform),
            ("seed:P=tRuE infra:P=false", Flow),
            ("seed:P=false infra:P=1", Flow),
            ("seed:G=true", Terraform),
            ("infra:G=T", Flow),
            ("infra:P=nonsense infra:G=true", Terraform),
        ] {
            assert_eq!(choose(Operation::Reconcile, annotations, Some(Terraform), Flow), expected, "{annotations}");
        }
    }

    #[test]
    fn new_and_the_default_never_move_a_running_shoot() {
        assert_eq!(choose(Operation::Create, "seed:P=new infra:P=false", None, Terraform), Flow);
        assert_eq!(choose(Operation::Create, "", None, Flow), Flow);
        assert_eq!(choose(Operation::Create, "", None, Terraform), Terraform);
        assert_eq!(choose(Operation::Create, "seed:P=false", None, Flow), Terraform);
        assert_eq!(choose(Operation::Reconcile, "seed:P=new", Some(Terraform), Flow), Terraform);
    }

    #[test]
    fn flow_state_stays_flow() {
        assert_eq!(choose(Operation::Reconcile, "shoot:P=false", Some(Flow), Terraform), Flow);
    }

    #[test]
    fn the_way_back_needs_its_annotation_and_no_wish_for_flow() {
        for (annotations, expected) in [
            ("infra:return=true seed:P=new", Terraform),
            ("infra:return=true shoot:P=false infra:P=true", Terraform),
            ("infra:return=true infra:P=true", Flow),
            ("infra:return=true seed:P=true", Flow),
            ("infra:return=false", Flow),
        ] {
            assert_eq!(choose(Operation::Reconcile, annotations, Some(Flow), Flow), expected, "{annotations}");
        }
        assert_eq!(choose(Operation::Restore, "infra:return=true", Some(Flow), Flow), Flow);
    }

    #[test]
    fn delete_and_restore_go_by_the_state() {
        for operation in [Operation::Delete, Operation::Restore] {
            assert_eq!(choose(operation, "shoot:P=true seed:P=new", Some(Terraform), Flow), Terraform);
            assert_eq!(choose(operation, "shoot:P=false", None, Terraform), Flow);
        }
    }
}
