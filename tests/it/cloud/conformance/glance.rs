use serde_json::{Value, json};

use super::{assert_has, item};
use crate::support::cloud::{Service::Glance, Tenant, TestCloud, send, text};

async fn make(tenant: &Tenant, fields: Value) -> (String, Value) {
    let (status, image) = tenant.call(Glance, "POST", "/images", Some(fields)).await;
    assert_eq!(status, 201, "{image}");
    (item("image", &image["id"]), image)
}

async fn upload(tenant: &Tenant, image: &str, content_type: &str) -> u16 {
    let request = tenant.request(Glance, "PUT", &format!("{image}/file")).header("content-type", content_type);
    send(request.body("1234567890".repeat(8))).await.0
}

#[tokio::test]
async fn an_image_takes_its_data_once_and_is_changed_by_patches() {
    const BYTES: &str = "application/octet-stream";
    let cloud = TestCloud::start().await;
    let (tenant, stranger) = (cloud.project(&[]).await, cloud.project(&[]).await);
    let fields =
        json!({"name": "a", "disk_format": "qcow2", "container_format": "bare", "protected": true, "os_distro": "x"});
    let (path, made) = make(&tenant, fields).await;
    assert_has(&made, json!({"status": "queued", "visibility": "shared", "size": null, "os_distro": "x"}));
    let (formatless, _) = make(&tenant, json!({"name": "b", "tags": ["t"]})).await;
    let patch = async |op, field: &str, value| {
        tenant.patch_image(&path, json!([{"op": op, "path": format!("/{field}"), "value": value}])).await.0
    };

    assert_eq!(upload(&tenant, &formatless, BYTES).await, 400);
    let (spoiled, _) = make(&tenant, json!({"disk_format": "qcow2", "container_format": "bare"})).await;
    assert_eq!(upload(&tenant, &spoiled, BYTES).await, 415, "the data is not qcow2");
    assert_eq!(upload(&tenant, &spoiled, BYTES).await, 500, "the refused data is in the way");
    assert_eq!(tenant.get(Glance, &spoiled).await["status"], "queued");
    assert_eq!(patch("replace", "disk_format", json!("raw")).await, 200);
    for (content_type, status) in [("text/plain", 415), (BYTES, 204), (BYTES, 409)] {
        assert_eq!(upload(&tenant, &path, content_type).await, status);
    }
    let image = tenant.get(Glance, &path).await;
    assert_has(
        &image,
        json!({"status": "active", "size": 80, "checksum": "57edf4a22be3c955ac49da2e2107b67a", "os_hash_algo": "sha512"}),
    );
    assert!(text(&image["os_hash_value"]).starts_with("72ec1ef1124a45b047e8b7c75a932195"), "{image}");

    for (op, field, value, status) in [
        ("replace", "tags", json!(["t", "u"]), 200),
        ("add", "hw_disk_bus", json!("scsi"), 200),
        ("add", "hw_cpu_cores", json!(1), 400),
        ("replace", "absent", json!("x"), 409),
        ("replace", "status", json!("queued"), 403),
        ("replace", "disk_format", json!("qcow2"), 403),
        ("replace", "visibility", json!("public"), 403),
    ] {
        assert_eq!(patch(op, field, value).await, status, "{op} {field}");
    }
    for (query, count) in
        [("tag=t&limit=1", 2), ("tag=t&tag=u", 1), ("name=b", 1), ("visibility=private", 0), ("hw_disk_bus=scsi", 1)]
    {
        let query = format!("/images?owner={}&{query}", tenant.project_id);
        assert_eq!(tenant.list(Glance, &query, "images").await.len(), count, "{query}");
    }
    assert_eq!(tenant.get(Glance, "/info/import").await["import-methods"]["value"], json!([]));
    let import = json!({"method": {"name": "web-download", "uri": tenant.auth_url}});
    assert_eq!(tenant.call(Glance, "POST", &format!("{formatless}/import"), Some(import)).await.0, 400);
    assert_eq!(stranger.call(Glance, "GET", &path, None).await.1["code"], "404 Not Found");
    assert_eq!(tenant.call(Glance, "DELETE", &path, None).await.0, 403);
    assert_eq!(tenant.census().await, "images=3");
    tenant.clean_up().await;
    assert_eq!(tenant.call(Glance, "GET", &path, None).await.0, 404);
}

#[tokio::test]
async fn what_precedes_a_colon_in_a_name_filter_is_an_operator() {
    let cloud = TestCloud::start().await;
    let tenant = cloud.project(&[]).await;
    let (_, made) = make(&tenant, json!({"name": "ubuntu:24.04"})).await;
    assert_eq!(tenant.call(Glance, "GET", "/images?name=ubuntu:24.04", None).await.0, 400);
    assert_eq!(tenant.get(Glance, "/images?name=eq:ubuntu:24.04").await["images"][0]["id"], made["id"]);
}
