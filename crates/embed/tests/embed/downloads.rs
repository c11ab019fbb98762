//! Downloads from a mock hub.

use std::fs;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use heirloom_embed::{DEFAULT_MODEL, Embedder, LocalEmbedder, LocalOptions, Purpose};
use ring::digest::{SHA1_FOR_LEGACY_USE_ONLY, SHA256, digest};
use tempfile::TempDir;

use crate::support::{embed_one, unavailable};
use crate::tiny_model::{self, Files, flip_bit};
use heirloom_testkit::mock::{Mock, Reply, Request, stopped_server};

const MODEL: &str = "orchard/tiny";
const WEIGHTS: &str = "model.safetensors";

/// As Hugging Face does, redirects each file, with the checksum of a large one on the redirect.
fn hub(files: &Files, request: &Request) -> Reply {
    let name = request
        .path
        .strip_prefix("/stored/")
        .or(request.path.splitn(6, '/').nth(5))
        .unwrap();
    let Some(bytes) = files.get(name) else {
        return Reply::bytes(404, b"");
    };
    let etag = |hash: ring::digest::Digest| {
        format!(
            "\"{}\"",
            hash.as_ref()
                .iter()
                .map(|byte| format!("{byte:02x}"))
                .collect::<String>()
        )
    };
    if !request.path.starts_with("/stored/") {
        let redirect = Reply::bytes(302, b"").header("location", &format!("/stored/{name}"));
        return if name == WEIGHTS {
            redirect.header("x-linked-etag", &etag(digest(&SHA256, bytes)))
        } else {
            redirect
        };
    }
    let blob = [format!("blob {}\0", bytes.len()).as_bytes(), bytes].concat();
    let start = request
        .headers
        .get("range")
        .map(|range| range["bytes=".len()..range.len() - 1].parse().unwrap());
    let reply = match start {
        None => Reply::bytes(200, bytes),
        Some(start) if start < bytes.len() => Reply::bytes(206, &bytes[start..]),
        Some(_) => Reply::bytes(416, b""),
    };
    reply
        .header("etag", &etag(digest(&SHA1_FOR_LEGACY_USE_ONLY, &blob)))
        .header("x-repo-commit", "c0ffee")
}

fn is_weights_transfer(request: &Request) -> bool {
    request.method == "GET" && request.path == format!("/stored/{WEIGHTS}")
}

struct Setup {
    mock: Mock,
    cache: TempDir,
}

impl Setup {
    fn new() -> Self {
        Self::answering(|request| hub(&tiny_model::files(), request))
    }

    fn answering(answer: impl Fn(&Request) -> Reply + Send + Sync + 'static) -> Self {
        Self {
            mock: Mock::start(answer),
            cache: TempDir::new().unwrap(),
        }
    }

    fn options(&self) -> LocalOptions {
        let mut options = LocalOptions::new(self.cache.path().into());
        options.hub_url = self.mock.url.clone();
        options
    }

    fn embedder(&self) -> LocalEmbedder {
        LocalEmbedder::new(MODEL, self.options())
    }

    fn offline_embedder(&self) -> LocalEmbedder {
        let mut options = self.options();
        options.downloads = false;
        LocalEmbedder::new(MODEL, options)
    }

    fn vector(&self) -> Vec<f32> {
        embed_one(&self.embedder(), "oak elm", Purpose::Query).vector
    }

    fn file(&self, name: &str) -> PathBuf {
        self.cache.path().join("orchard--tiny").join(name)
    }

    fn weights_transfers(&self) -> Vec<Request> {
        self.mock
            .requests()
            .into_iter()
            .filter(is_weights_transfer)
            .collect()
    }
}

#[test]
fn a_model_is_downloaded_on_first_use_and_only_then() {
    let setup = Setup::new();
    let (mut options, last_report) = (setup.options(), Arc::new(Mutex::new(None)));
    let report = last_report.clone();
    options.progress = Some(Arc::new(move |progress| {
        *report.lock().unwrap() = Some(progress.clone())
    }));
    let embedder = LocalEmbedder::new(MODEL, options);
    assert_eq!(
        (
            embedder.id(),
            embedder.is_installed(),
            setup.mock.requests().len()
        ),
        (MODEL, false, 0)
    );

    let vector = embed_one(&embedder, "oak elm", Purpose::Query).vector;
    let report = last_report.lock().unwrap().take().unwrap();
    let size = tiny_model::files()[WEIGHTS].len() as u64;
    assert_eq!(
        (report.file.as_str(), report.done, report.total),
        (WEIGHTS, size, size)
    );
    assert!(embedder.is_installed());
    let requests = setup.mock.requests();
    assert!(
        requests
            .iter()
            .any(|request| request.path == format!("/{MODEL}/resolve/c0ffee/{WEIGHTS}"))
    );

    assert_eq!(setup.vector(), vector);
    setup.embedder().install().unwrap();
    assert_eq!(setup.mock.requests().len(), requests.len());
}

/// File locks belong to an open file, so embedders in threads contend just as those in processes do.
#[test]
fn embedders_that_start_together_download_once() {
    let setup = Setup::new();
    let vectors = std::thread::scope(|scope| {
        [(); 8]
            .map(|()| scope.spawn(|| setup.vector()))
            .map(|thread| thread.join().unwrap())
    });
    assert!(vectors.iter().all(|vector| *vector == vectors[0]));
    assert_eq!(setup.weights_transfers().len(), 1);
}

#[test]
fn a_broken_transfer_continues_where_it_stopped() {
    let setup = Setup::answering(|request| {
        let reply = hub(&tiny_model::files(), request);
        if is_weights_transfer(request) && !request.headers.contains_key("range") {
            reply.broken_off()
        } else {
            reply
        }
    });
    assert_eq!(setup.vector(), Setup::new().vector());
    assert_eq!(
        setup.weights_transfers()[1].headers["range"],
        format!("bytes={}-", tiny_model::files()[WEIGHTS].len() / 2)
    );
}

#[test]
fn whatever_a_killed_process_left_is_harmless() {
    let (weights, expected) = (tiny_model::files()[WEIGHTS].clone(), Setup::new().vector());
    for left in [&weights[..100], &weights, &[7; 100], &[7; 100_000]] {
        let setup = Setup::new();
        tiny_model::write(
            &setup.file(""),
            &Files::from([("model.safetensors.part", left.to_vec())]),
        );
        assert!(!setup.embedder().is_installed());
        assert_eq!(setup.vector(), expected);
    }
}

#[test]
fn a_damaged_file_is_named_or_fetched_again() {
    let setup = Setup::new();
    let vector = setup.vector();
    flip_bit(&setup.file(WEIGHTS), 2);
    assert!(unavailable(&setup.offline_embedder()).contains("model.safetensors is damaged"));
    assert_eq!(setup.vector(), vector);
    assert_eq!(setup.weights_transfers().len(), 2);
}

#[test]
fn a_file_that_fails_its_checksum_is_not_kept() {
    let setup = Setup::answering(|request| match is_weights_transfer(request) {
        true => Reply::bytes(200, b"<html>Sign in to the guest network</html>"),
        false => hub(&tiny_model::files(), request),
    });
    assert!(
        unavailable(&setup.embedder()).contains("model.safetensors does not match its checksum")
    );
    assert!(!setup.file(WEIGHTS).exists() && !setup.embedder().is_installed());
}

#[test]
fn the_default_model_must_match_its_pinned_checksums() {
    let setup = Setup::new();
    let embedder = LocalEmbedder::new(DEFAULT_MODEL, setup.options());
    assert!(unavailable(&embedder).contains("config.json does not match its checksum"));
}

#[test]
fn forbidden_downloads_send_nothing() {
    let setup = Setup::new();
    assert!(unavailable(&setup.offline_embedder()).contains("downloads are turned off"));
    assert!(setup.offline_embedder().install().is_err());
    assert!(setup.mock.requests().is_empty());
}

#[test]
fn a_failure_is_remembered_until_install() {
    let is_up = Arc::new(AtomicBool::new(false));
    let seen = is_up.clone();
    let setup = Setup::answering(move |request| match seen.load(Ordering::SeqCst) {
        true => hub(&tiny_model::files(), request),
        false => Reply::bytes(503, b"").header("retry-after", "0"),
    });
    let embedder = setup.embedder();
    assert!(unavailable(&embedder).contains("answered 503"));
    let attempts = setup.mock.requests().len();
    is_up.store(true, Ordering::SeqCst);
    assert!(unavailable(&embedder).contains("answered 503"));
    assert_eq!(setup.mock.requests().len(), attempts);
    embedder.install().unwrap();
    assert_eq!(embed_one(&embedder, "oak", Purpose::Query).vector.len(), 16);
}

#[test]
fn a_model_that_cannot_be_had_says_why_before_any_large_download() {
    let other = Files::from([
        ("config.json", br#"{"model_type": "mpnet"}"#.to_vec()),
        (WEIGHTS, Vec::new()),
    ]);
    let setup = Setup::answering(move |request| hub(&other, request));
    assert!(unavailable(&setup.embedder()).contains("\"mpnet\" cannot run in process"));
    assert!(setup.weights_transfers().is_empty());

    assert!(
        unavailable(&Setup::answering(|_| Reply::bytes(404, b"")).embedder())
            .contains("no such model")
    );

    fs::remove_dir_all(setup.file("")).unwrap();
    let mut options = setup.options();
    options.hub_url = stopped_server();
    assert!(unavailable(&LocalEmbedder::new(MODEL, options)).contains("cannot reach"));
}

#[test]
fn a_busy_hub_is_asked_again() {
    let setup = Setup::answering(|request| match request.number % 9 {
        0 => Reply::bytes(429, b"").header("retry-after", "0"),
        4 => Reply::bytes(408, b"").header("retry-after", "0"),
        _ => hub(&tiny_model::files(), request),
    });
    assert_eq!(setup.vector(), Setup::new().vector());

    let setup = Setup::answering(|_| Reply::bytes(429, b"").header("retry-after", "3600"));
    let cause = setup
        .embedder()
        .embed(&["oak"], Purpose::Query)
        .unwrap_err()
        .to_string();
    assert!(
        cause.contains("429") && cause.contains("HF_TOKEN"),
        "{cause}"
    );
    assert_eq!(setup.mock.requests().len(), 1);
}

#[test]
fn the_token_goes_to_the_hub_and_not_to_its_file_servers() {
    let files = Mock::start(|request| hub(&tiny_model::files(), request));
    let files_url = files.url.clone();
    let setup = Setup::answering(move |request| {
        if request
            .headers
            .get("authorization")
            .is_none_or(|value| value != "Bearer hf_plum")
        {
            Reply::bytes(401, b"")
        } else if is_weights_transfer(request) {
            Reply::bytes(302, b"").header("location", &format!("{files_url}{}", request.path))
        } else {
            hub(&tiny_model::files(), request)
        }
    });
    let mut options = setup.options();
    options.hub_token = Some("hf_plum\n".into());
    embed_one(&LocalEmbedder::new(MODEL, options), "oak", Purpose::Query);
    let requests = files.requests();
    assert!(requests.len() == 1 && !requests[0].headers.contains_key("authorization"));
}
