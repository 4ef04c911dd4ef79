//! Getting an image its data: when an attempt begins, by which way, and what its end means.
//!
//! `Downloading` is true from the start of an attempt until a run has seen its end, so it also tells a new process
//! that an attempt was under way.

use std::time::Duration;

use k8s_openapi::jiff::Timestamp;
use serde_json::json;

use super::download::Source;
use super::fetch::{Failure, Fetcher};
use super::report::{self, DOWNLOADING, INVALID, SUCCESS, Stop, TRANSIENT, UNDER_WAY};
use super::upload::State;
use crate::cluster_api::api::{ConditionStatus, Image};
use crate::cluster_api::context::Context;
use crate::cluster_api::object_scope::ObjectScope;
use crate::cluster_api::{Error, ErrorKind};
use crate::engine::{Action, Change, Field};
use crate::openstack::{Kind, Resource, glance};
use crate::resources::{Scope, image};

const MAX_ATTEMPTS: i64 = 5;
/// It triples with each attempt, so that a short outage does not use them all up.
const FIRST_PAUSE: Duration = Duration::from_secs(10);
/// A property that an image has from before its upload until its data has been checked. Unlike a status, it survives a move.
const UNCHECKED: &str = "rootstock_unchecked";
const THE_UPLOAD: &str = "the upload";
/// After this long Glance itself takes an import's task for dead.
const IMPORT_LOCK_SECONDS: i64 = 3600;

pub struct Supply<'a> {
    pub cx: &'a Context,
    pub obj: &'a mut ObjectScope<Image>,
    pub scope: &'a Scope,
    pub source: Source,
}

impl Supply<'_> {
    /// `Ok` means that there is nothing to do here, whatever the image's status. `upload` is older than `seen`.
    ///
    /// An active image is taken out of `seen` unless its data is known to be good, so that no server gets it.
    pub async fn run(
        mut self,
        image: &glance::Image,
        upload: Option<State>,
        seen: &mut Option<glance::Image>,
    ) -> Result<(), Stop> {
        match (upload, &*image.status) {
            (Some(State::Running(progress)), _) => {
                seen.take_if(|image| image.status == "active");
                Err(self.under_way(&progress))
            }
            (Some(State::Failed(failure)), "active") if !failure.was_whole => {
                *seen = None;
                Err(self.discard(image, failure).await)
            }
            (Some(State::Failed(failure)), "queued") => Err(self.failed(failure)),
            (_, "queued") => Err(self.go_on(image).await?),
            (None, "active") if self.is_unchecked(image) && !self.has_right_size(image).await => {
                *seen = None;
                Err(self
                    .discard(image, Failure::new("it broke off, and nothing shows that Glance has all the data"))
                    .await)
            }
            (_, "active") => {
                if image.property(UNCHECKED) == "true" {
                    self.scope.cloud.update_image(&image.id, &json!({UNCHECKED: "false"})).await?;
                }
                self.cx.upload.clear();
                if report::find(self.obj, DOWNLOADING).is_some_and(|downloading| downloading.reason != SUCCESS) {
                    self.set(ConditionStatus::False, SUCCESS, "Glance has the data");
                }
                Ok(())
            }
            (_, status @ ("importing" | "uploading" | "saving")) if self.age(image) >= IMPORT_LOCK_SECONDS => {
                Err(self.discard(image, Failure::new(format!("Glance has left it {status} for an hour"))).await)
            }
            // A failure is kept until Glance has made up its mind.
            _ => Ok(()),
        }
    }

    /// For a dry run, which moves no data: the image as it is once an attempt has succeeded.
    pub async fn assume(mut self, image: glance::Image) -> Result<glance::Image, Stop> {
        if image.status != "queued" {
            return Ok(image);
        }
        self.count(&image);
        Ok(self.scope.cloud.update_image(&image.id, &json!({"status": "active"})).await?)
    }

    fn is_unchecked(&self, image: &glance::Image) -> bool {
        let downloading = report::find(self.obj, DOWNLOADING).filter(|it| it.status == ConditionStatus::True);
        match image.property(UNCHECKED) {
            "" => downloading.is_some_and(|it| it.message.contains(THE_UPLOAD)),
            noted => noted == "true",
        }
    }

    /// The length says nothing of a hash, which only the whole download shows.
    async fn has_right_size(&self, image: &glance::Image) -> bool {
        let size = image.size.and_then(|size| u64::try_from(size).ok());
        self.source.hash.is_none() && size.is_some() && size == self.source.size(&self.fetcher()).await
    }

    /// Of the attempt, in seconds.
    fn age(&self, image: &glance::Image) -> i64 {
        let downloading = report::find(self.obj, DOWNLOADING).filter(|it| it.status == ConditionStatus::True);
        let began =
            downloading.map(|it| it.last_transition_time.0).or_else(|| image.property("updated_at").parse().ok());
        began.map_or(0, |began| Timestamp::now().as_second() - began.as_second())
    }

    fn fetcher(&self) -> Fetcher {
        Fetcher { connector: self.cx.connector.clone(), allowed: self.cx.settings.image_allowed_ranges.clone() }
    }

    /// For an image that is queued, with no upload of this process. Even at best the run has to wait.
    async fn go_on(&mut self, image: &glance::Image) -> Result<Stop, Stop> {
        let last = report::find(self.obj, DOWNLOADING).cloned().unwrap_or_default();
        if last.status == ConditionStatus::True {
            return Ok(match image.has_import_task() && self.age(image) < IMPORT_LOCK_SECONDS {
                true => self.under_way("Glance's download"),
                false if image.property("os_glance_failed_import").is_empty() => {
                    self.failed(Failure::new("it broke off"))
                }
                false => self.failed(Failure::new(format!("Glance could not import from {}", self.source.host()))),
            });
        }
        if last.reason == INVALID {
            if last.observed_generation == self.obj.metadata.generation {
                return Ok(Stop::Invalid(last.message));
            }
            self.obj.status.download_attempts = Some(0);
        }
        if self.attempts() >= MAX_ATTEMPTS {
            return Ok(self.failed(Failure::new("the image has no data")));
        }
        // Glance gets one try. It may not reach what we do, and would then fail each time.
        if self.attempts() == 0
            && self.source.suits_web_download()
            && self.scope.cloud.offers_web_download().await?
            && let Some(stop) = self.import(image).await?
        {
            return Ok(stop);
        }
        self.upload(image).await
    }

    /// `None` if Glance will not fetch this URL. By default it refuses all ports but 80 and 443.
    async fn import(&mut self, image: &glance::Image) -> Result<Option<Stop>, Stop> {
        if let Some(failure) = self.source.objection(&self.fetcher()).await {
            self.count(image);
            return Ok(Some(self.failed(failure)));
        }
        match self.scope.cloud.import_image(&image.id, self.source.url()).await {
            Ok(()) => self.count(image),
            // An earlier one is at work after all. It counts, so that a lasting conflict comes to an end.
            Err(error) if error.kind() == Kind::Conflict => self.count(image),
            Err(error) if matches!(error.kind(), Kind::Invalid | Kind::Forbidden | Kind::NotFound) => return Ok(None),
            Err(error) => {
                self.count(image);
                return Ok(Some(self.failed(Failure::new(error))));
            }
        }
        Ok(Some(self.under_way("Glance's download")))
    }

    async fn upload(&mut self, image: &glance::Image) -> Result<Stop, Stop> {
        let turn = self.cx.settings.upload_turns.take().ok_or_else(|| Error::waiting("other uploads to end"))?;
        if image.property(UNCHECKED) != "true" {
            self.scope.cloud.update_image(&image.id, &json!({UNCHECKED: "true"})).await?;
        }
        self.count(image);
        let waiting = self.under_way(THE_UPLOAD);
        // Saved first, so that an upload that takes the process down with it is counted.
        self.obj.save(self.cx).await?;
        self.cx.upload.start(turn, self.fetcher(), self.source.clone(), self.scope.cloud.clone(), image.id.clone());
        Ok(waiting)
    }

    /// A proxy before Glance may pass a request that broke off on as a whole one.
    async fn discard(&mut self, image: &glance::Image, failure: Failure) -> Stop {
        if let Err(error) = image::delete(self.scope, image, &self.cx.journal).await {
            let problem = format!("{}; deleting the image failed: {error}", failure.message);
            return Error::new(ErrorKind::Cloud, problem).into();
        }
        (self.obj.status.id, self.obj.status.resource) = (None, None);
        self.failed(failure)
    }

    fn failed(&mut self, failure: Failure) -> Stop {
        self.cx.upload.clear();
        let attempts = self.attempts();
        let message = format!("attempt {attempts} of {MAX_ATTEMPTS} failed: {}", failure.message);
        if failure.is_terminal || attempts >= MAX_ATTEMPTS {
            self.set(ConditionStatus::False, INVALID, &message);
            return Stop::Invalid(message);
        }
        self.set(ConditionStatus::False, TRANSIENT, &message);
        let pause = FIRST_PAUSE * 3u32.pow(attempts.clamp(1, MAX_ATTEMPTS) as u32 - 1);
        Error::new(ErrorKind::Cloud, message).not_before(pause).into()
    }

    /// Only `Downloading` shows the progress, so that the other conditions stay as they are.
    fn under_way(&mut self, what: &str) -> Stop {
        self.set(ConditionStatus::True, UNDER_WAY, &format!("waiting for {what}"));
        Error::waiting(format!("the image's data from {}", self.source.host())).into()
    }

    fn attempts(&self) -> i64 {
        self.obj.status.download_attempts.unwrap_or_default()
    }

    /// Notes the start of an attempt.
    fn count(&mut self, image: &glance::Image) {
        let change = Change::new(Action::Update, glance::Image::LABEL, &image.name).with_id(&image.id);
        self.cx.journal.record_applied([change.with_fields([Field::set("data from", self.source.host())])]);
        self.obj.status.download_attempts = Some(self.attempts() + 1);
    }

    fn set(&mut self, status: ConditionStatus, reason: &str, message: &str) {
        report::set(self.obj, DOWNLOADING, status, reason, message);
    }
}
