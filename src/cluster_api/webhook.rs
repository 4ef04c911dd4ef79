//! The conversion webhook.

use axum::extract::DefaultBodyLimit;
use axum::http::StatusCode;
use axum::routing::post;
use axum::{Json, Router};
use serde::{Deserialize, Serialize};
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Value, json};

use super::api::definitions::WEBHOOK_PATH;
use super::api::versions::{self, Version};

/// A list is converted in one request.
const MAX_REQUEST: usize = 256 << 20;

#[derive(Deserialize)]
struct Review {
    request: Request,
}

#[derive(Deserialize)]
struct Request {
    uid: String,
    #[serde(rename = "desiredAPIVersion")]
    desired: String,
    /// Each is parsed in its turn, so that a long list takes little more memory than its text.
    objects: Vec<Box<RawValue>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Reply {
    api_version: &'static str,
    kind: &'static str,
    response: Response,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Response {
    uid: String,
    result: Value,
    converted_objects: Vec<Box<RawValue>>,
}

pub fn routes() -> Router {
    Router::new().route(WEBHOOK_PATH, post(review)).layer(DefaultBodyLimit::max(MAX_REQUEST))
}

/// A long list would hold up the controllers.
async fn review(Json(Review { request }): Json<Review>) -> Result<Json<Reply>, StatusCode> {
    tokio::task::spawn_blocking(|| Json(answer(request))).await.map_err(|_| StatusCode::INTERNAL_SERVER_ERROR)
}

fn answer(request: Request) -> Reply {
    let convert = |text: Box<RawValue>| {
        let to = Version::named(&request.desired).ok_or_else(|| format!("{:?} is not served", request.desired))?;
        let object = serde_json::from_str(text.get()).map_err(|error| error.to_string())?;
        to_raw_value(&versions::convert(object, to)?).map_err(|error| error.to_string())
    };
    let (result, converted_objects) = match request.objects.into_iter().map(convert).collect::<Result<_, String>>() {
        Ok(objects) => (json!({"status": "Success"}), objects),
        Err(message) => (json!({"status": "Failure", "message": message}), Vec::new()),
    };
    let response = Response { uid: request.uid, result, converted_objects };
    Reply { api_version: "apiextensions.k8s.io/v1", kind: "ConversionReview", response }
}
