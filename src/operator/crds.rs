//! Makes a kind's CRD from its type.

use kube::Resource;
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema};
use serde_json::{Value, json};

/// A CRD with one version, and the status subresource if the schema has a status.
///
/// `scope` is `Namespaced` or `Cluster`, and `names` holds what the type does not tell, such as short names.
pub fn crd<K: Resource<DynamicType = ()>>(
    scope: &str,
    mut names: Value,
    columns: Option<Value>,
    schema: Value,
) -> Value {
    let kind = K::kind(&());
    names["plural"] = json!(K::plural(&()));
    names["singular"] = json!(kind.to_lowercase());
    names["listKind"] = json!(format!("{kind}List"));
    names["kind"] = json!(kind);
    let version = version(&K::version(&()), true, columns, schema);
    json!({
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": full_name::<K>()},
        "spec": {"group": K::group(&()), "names": names, "scope": scope, "versions": [version]},
    })
}

pub fn version(name: &str, is_stored: bool, columns: Option<Value>, schema: Value) -> Value {
    let mut version = json!({"name": name, "served": true, "storage": is_stored});
    if schema["properties"].get("status").is_some() {
        version["subresources"] = json!({"status": {}});
    }
    if let Some(columns) = columns {
        version["additionalPrinterColumns"] = columns;
    }
    version["schema"] = json!({"openAPIV3Schema": schema});
    version
}

pub fn full_name<K: Resource<DynamicType = ()>>() -> String {
    format!("{}.{}", K::plural(&()), K::group(&()))
}

/// A kind's schema.
pub fn schema<K: JsonSchema>() -> Value {
    let mut root = part::<K>();
    json_patch::merge(&mut root, &json!({"required": null}));
    root["properties"]["apiVersion"] = json!({"type": "string"});
    root["properties"]["kind"] = json!({"type": "string"});
    root["properties"]["metadata"] = json!({"type": "object"});
    root
}

/// A type's schema in the subset of JSON Schema that a CRD takes.
///
/// kube's own conversion marks each optional field `nullable`. The API server then stores a manifest's `null`,
/// where upstream's CRDs drop it or put the default in its place.
pub fn part<K: JsonSchema>() -> Value {
    let mut settings = SchemaSettings::draft07();
    settings.inline_subschemas = true;
    settings.meta_schema = None;
    let generator = settings
        .with_transform(RecursiveTransform(drop_null))
        .with_transform(RecursiveTransform(join_constants))
        .into_generator();
    let mut root = generator.into_root_schema_for::<K>();
    root.remove("title");
    root.to_value()
}

/// Undoes both of the ways in which an `Option` admits `null`.
fn drop_null(schema: &mut Schema) {
    let Some(object) = schema.as_object_mut() else { return };
    if let Some([Value::Object(inner), null]) = object.get("anyOf").and_then(Value::as_array).map(Vec::as_slice)
        && null["type"] == "null"
    {
        for (key, value) in inner.clone() {
            object.entry(key).or_insert(value);
        }
        object.remove("anyOf");
    }
    if let Some([single, null]) = object.get("type").and_then(Value::as_array).map(Vec::as_slice)
        && null == "null"
    {
        object.insert("type".into(), single.clone());
    }
}

/// An enum whose variants have comments comes as a `oneOf` of constants.
fn join_constants(schema: &mut Schema) {
    let Some(Value::Array(variants)) = schema.remove("oneOf") else { return };
    schema.insert("type".into(), "string".into());
    schema.insert("enum".into(), variants.iter().map(|variant| variant["const"].clone()).collect());
}
