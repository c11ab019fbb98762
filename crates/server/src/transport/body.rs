//! Limits on the size and pace of a request's body, whoever reads it.

use std::pin::Pin;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::task::{Context, Poll, ready};
use std::time::Duration;

use axum::body::{Body, Bytes};
use axum::extract::Request;
use axum::http::StatusCode;
use heirloom::ErrorCode;
use http_body_util::BodyExt;
use hyper::body::{Body as HttpBody, Frame, SizeHint};
use tokio::sync::OwnedSemaphorePermit;
use tokio::time::{Instant, Sleep};

use super::shape;
use crate::app::App;
use crate::error::{Failure, Result};

const BODY_BYTES: u64 = 16 << 20;
/// The memory budget for all buffered bodies together.
pub(crate) const BUFFERED_BYTES: usize = 64 << 20;
/// The start of each body is free, so that large requests cannot crowd out queries.
const FREE_BYTES: u64 = 32 << 10;
/// A body's deadline grows by one second for each so many bytes received.
const SLOWEST_BYTES_PER_SECOND: u64 = 32 << 10;

/// The state of a request's body. Keep it until the request is answered, since it holds the body's share of the budget.
#[derive(Default)]
pub(crate) struct BodyProgress {
    /// Its part of the budget for bodies.
    share: Mutex<Option<OwnedSemaphorePermit>>,
    is_whole: AtomicBool,
}

impl BodyProgress {
    pub fn is_whole(&self) -> bool {
        self.is_whole.load(Ordering::Relaxed)
    }
}

/// Applies the limits to a request's body. A streamed body is not buffered, so only its rate is limited.
pub(crate) fn meter(app: &App, request: Request, is_stream: bool) -> (Request, Arc<BodyProgress>) {
    let reading = Arc::new(BodyProgress::default());
    if request.body().is_end_stream() {
        reading.is_whole.store(true, Ordering::Relaxed);
        return (request, reading);
    }
    let metered = |body| {
        let app = app.clone();
        let reading = reading.clone();
        Body::new(Metered {
            body,
            app,
            reading,
            is_stream,
            received: 0,
            started: None,
            timer: None,
        })
    };
    (request.map(metered), reading)
}

/// The whole body, unless it is JSON with more values than may be parsed.
pub async fn read_body(body: Body) -> Result<Bytes> {
    let body = body.collect().await.map_err(failure_of)?.to_bytes();
    if shape::may_have_too_many_values(body.len()) {
        let json = body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&body);
        let check = || shape::check_value_count(&mut serde_json::Deserializer::from_slice(json));
        tokio::task::block_in_place(check)?;
    }
    Ok(body)
}

/// Why a body could not be read.
pub(crate) fn failure_of(error: axum::Error) -> Failure {
    error
        .into_inner()
        .downcast()
        .map_or_else(|_| incomplete_body_error(), |failure| *failure)
}

struct Metered {
    body: Body,
    app: App,
    reading: Arc<BodyProgress>,
    is_stream: bool,
    received: u64,
    started: Option<Instant>,
    /// Runs while the next piece is awaited.
    timer: Option<Pin<Box<Sleep>>>,
}

impl Metered {
    fn deadline(&mut self) -> Instant {
        let now = Instant::now();
        let earned = Duration::from_secs(self.received / SLOWEST_BYTES_PER_SECOND);
        let from = if self.is_stream {
            now
        } else {
            now.min(*self.started.get_or_insert(now) + earned)
        };
        from.checked_add(self.app.client_timeout)
            .unwrap_or(now + Duration::from_secs(u32::MAX.into()))
    }

    fn check_size(&self, more: u64) -> Result<()> {
        if self.is_stream || self.received.saturating_add(more) <= BODY_BYTES {
            return Ok(());
        }
        let message = format!("the body is larger than {} MiB", BODY_BYTES >> 20);
        let mut failure = Failure::new(
            ErrorCode::TooLarge,
            message,
            "send it in parts, or stream it to /import",
        );
        failure.error.field = Some("body".into());
        Err(failure)
    }

    fn count(&mut self, bytes: usize) -> Result<()> {
        self.check_size(bytes as u64)?;
        self.received += bytes as u64;
        if !self.is_stream && self.received > FREE_BYTES {
            let permit = self
                .app
                .body_budget
                .clone()
                .try_acquire_many_owned(bytes as u32);
            let permit = permit.map_err(|_| Failure::overloaded())?;
            let mut share = self
                .reading
                .share
                .lock()
                .unwrap_or_else(PoisonError::into_inner);
            match share.as_mut() {
                Some(held) => held.merge(permit),
                None => *share = Some(permit),
            }
        }
        Ok(())
    }
}

impl HttpBody for Metered {
    type Data = Bytes;
    type Error = Failure;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>>>> {
        self.check_size(self.body.size_hint().lower())?;
        let Poll::Ready(frame) = Pin::new(&mut self.body).poll_frame(context) else {
            let deadline = self.deadline();
            let timer = self
                .timer
                .get_or_insert_with(|| Box::pin(tokio::time::sleep_until(deadline)));
            ready!(timer.as_mut().poll(context));
            let failure = Failure::new(
                ErrorCode::Unavailable,
                "the body came too slowly",
                "send the request again",
            );
            return Poll::Ready(Some(Err(failure.with_status(StatusCode::REQUEST_TIMEOUT))));
        };
        self.timer = None;
        self.reading
            .is_whole
            .store(frame.is_none(), Ordering::Relaxed);
        Poll::Ready(frame.map(|frame| {
            let frame = frame.map_err(|_| incomplete_body_error())?;
            self.count(frame.data_ref().map_or(0, Bytes::len))?;
            Ok(frame)
        }))
    }

    fn size_hint(&self) -> SizeHint {
        self.body.size_hint()
    }
}

fn incomplete_body_error() -> Failure {
    Failure::new(
        ErrorCode::InvalidInput,
        "the connection closed before the end of the body",
        "send the request again",
    )
}
