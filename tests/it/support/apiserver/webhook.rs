//! Leads the API server to a conversion webhook on loopback, by the Service and the certificate of its release.

use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use k8s_openapi::api::core::v1::Service;
use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition;
use kube::Api;
use kube::api::Patch;
use serde_json::{Value, json};

use super::ApiServer;
use crate::support::cloud::text;

const FILES: [&str; 2] = ["tls.crt", "tls.key"];

/// Does the part of the kubelet and of cert-manager. Returns the CA that cert-manager would inject.
pub(super) fn mount_certificate(objects: &[Value], folder: &Path) -> Option<String> {
    let of_kind = |kind: &str| objects.iter().find(|object| object["kind"] == kind);
    let issued = of_kind("Certificate").map(|wanted| {
        let names: Vec<String> = serde_json::from_value(wanted["spec"]["dnsNames"].clone()).unwrap();
        rcgen::generate_simple_self_signed(names).unwrap()
    });
    let files = match &issued {
        Some(issued) => [issued.cert.pem(), issued.signing_key.serialize_pem()].map(String::into_bytes),
        None => FILES.map(|name| STANDARD.decode(text(&of_kind("Secret").unwrap()["data"][name])).unwrap()),
    };
    std::fs::create_dir_all(folder).unwrap();
    FILES.into_iter().zip(files).for_each(|(name, content)| std::fs::write(folder.join(name), content).unwrap());
    issued.map(|issued| issued.cert.pem())
}

impl ApiServer {
    /// Does the part of kube-proxy for the CRDs among `objects`, and injects the `authority`.
    pub async fn route_conversions(&self, objects: &[Value], port: u16, authority: Option<String>) {
        let mut config = json!({"service": {"port": port}});
        authority.into_iter().for_each(|pem| config["caBundle"] = STANDARD.encode(pem).into());
        for crd in objects {
            let Some(service) = crd.pointer("/spec/conversion/webhook/clientConfig/service") else { continue };
            let spec = json!({"type": "ExternalName", "externalName": "127.0.0.1", "ipFamilies": null, "ipFamilyPolicy": null});
            let services = Api::<Service>::namespaced(self.client(), text(&service["namespace"]));
            services
                .patch(text(&service["name"]), &Default::default(), &Patch::Merge(json!({"spec": spec})))
                .await
                .unwrap();
            let patch = Patch::Merge(json!({"spec": {"conversion": {"webhook": {"clientConfig": config}}}}));
            let crds = Api::<CustomResourceDefinition>::all(self.client());
            crds.patch(text(&crd["metadata"]["name"]), &Default::default(), &patch).await.unwrap();
        }
    }
}
