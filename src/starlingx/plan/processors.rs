//! What the cores are for.

use serde_json::{Value, json};

use super::{Facts, Plan, Step, if_on};
use crate::engine::{Action, Change, Field};
use crate::starlingx::api::items;
use crate::starlingx::switches::Part;
use crate::starlingx::sysinv::Method;

/// Applications get the rest, so a count for them means nothing.
const FUNCTIONS: [&str; 4] = ["platform", "vswitch", "shared", "application-isolated"];

/// One request, so that sysinv checks the result and no state on the way to it.
pub fn plan(facts: Facts) -> Plan {
    if_on(facts, Part::Processor, |plan| {
        if !facts.is_worker() || items(&facts.profile.processors).is_empty() {
            return;
        }
        let (inventory, nodes) = (facts.inventory, facts.inventory.nodes());
        for stated in items(&facts.stated.processors).iter().filter(|it| !nodes.contains(&it.node)) {
            let is_used = stated.functions.iter().any(|it| it.count > 0);
            plan.block_if(is_used, format!("processors: the host has no node {}", stated.node));
        }
        let (mut fields, mut body) = (Vec::new(), Vec::new());
        for function in FUNCTIONS {
            let counts =
                nodes.iter().map(|node| (node, inventory.cores(*node, Some(function)), wanted(facts, *node, function)));
            let changed: Vec<_> = counts.filter(|(_, from, to)| from != to).collect();
            fields.extend(
                changed.iter().map(|(node, from, to)| Field::changed(&format!("node {node}, {function}"), *from, *to)),
            );
            let sockets: Vec<Value> = changed.iter().map(|(node, _, to)| json!({node.to_string(): to})).collect();
            body.extend((!sockets.is_empty()).then(|| json!({"function": function, "sockets": sockets})));
        }
        if !fields.is_empty() {
            check(facts, &nodes, plan);
            let change = Change::new(Action::Update, "processors", facts.name).with_fields(fields);
            let path = ["ihosts", &facts.host().uuid, "state", "host_cpus_modify"];
            plan.steps.push(Step::new(change, Method::PUT, &path, body.into()));
        }
    })
}

/// The defaults leave out a function that had no cores.
fn wanted(facts: Facts, node: i64, function: &str) -> i64 {
    let own = items(&facts.profile.processors).iter().filter(|it| it.node == node).flat_map(|it| &it.functions);
    own.filter(|it| it.function == function).map(|it| it.count.clamp(0, 1 << 20)).sum()
}

fn check(facts: Facts, nodes: &[i64], plan: &mut Plan) {
    let total = |function| nodes.iter().map(|node| wanted(facts, *node, function)).sum::<i64>();
    for &node in nodes {
        let (asked, there): (i64, _) =
            (FUNCTIONS.iter().map(|it| wanted(facts, node, it)).sum(), facts.inventory.cores(node, None));
        plan.block_if(asked > there, format!("processors: node {node} has {there} cores, not {asked}"));
        plan.block_if(
            wanted(facts, node, "shared") > 1,
            format!("processors: node {node} can have only one shared core"),
        );
    }
    plan.block_if(total("platform") == 0, "processors: the platform needs a core");
    plan.block_if(
        total("vswitch") > 0 && !facts.system.has_vswitch(),
        "processors: the system has no vswitch to give cores to",
    );
    let all: i64 = nodes.iter().map(|node| facts.inventory.cores(*node, None)).sum();
    let is_full = total("platform") + total("vswitch") + total("application-isolated") >= all;
    plan.block_if(is_full && !plan.is_held(), "processors: no core would be left for applications");
}
