//! The dashboard's files. They hold no memory, so they need no token: the page asks the API like any other client.

use axum::Router;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use md5::{Digest, Md5};

use crate::app::App;

/// The hash is that of the import map in `index.html`. With no trusted type, no string can become markup or script.
const POLICY: &str = "default-src 'none'; script-src 'self' 'sha256-4T7HbBKcMTVDUQbdPVzTTKUCq4cOrXSDUDssU5Fd0aw='; \
    style-src 'self'; img-src 'self'; font-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; \
    frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'";

const SCRIPT: &str = "text/javascript; charset=utf-8";

struct File {
    path: &'static str,
    media_type: &'static str,
    bytes: &'static [u8],
}

macro_rules! files {
    ($($name:literal: $media_type:expr,)+) => {&[$(File {
        path: concat!("/dashboard/", $name),
        media_type: $media_type,
        bytes: include_bytes!(concat!("../dashboard/dist/", $name)),
    }),+]};
}

static PAGE: File = File {
    path: "/",
    media_type: "text/html; charset=utf-8",
    bytes: include_bytes!("../dashboard/dist/index.html"),
};

static FILES: &[File] = files! {
    "app.css": "text/css; charset=utf-8",
    "app.js": SCRIPT,
    "icon.svg": "image/svg+xml",
    "vendor/chart.umd.min.js": SCRIPT,
    "vendor/cytoscape.esm.min.mjs": SCRIPT,
    "vendor/hooks.mjs": SCRIPT,
    "vendor/inter-latin-wght-normal.woff2": "font/woff2",
    "vendor/licenses.txt": "text/plain; charset=utf-8",
    "vendor/newsreader-latin-500-normal.woff2": "font/woff2",
    "vendor/preact.mjs": SCRIPT,
};

pub(crate) fn router() -> Router<App> {
    let add = |router: Router<App>, file: &'static File| {
        router.route(
            file.path,
            get(async move |headers: HeaderMap| file.reply(&headers)),
        )
    };
    FILES.iter().chain([&PAGE]).fold(Router::new(), add)
}

impl File {
    fn reply(&self, request: &HeaderMap) -> Response {
        let tag = format!(
            "\"{:032x}\"",
            u128::from_be_bytes(Md5::digest(self.bytes).into())
        );
        let headers = [
            (header::CONTENT_TYPE, self.media_type),
            (header::CONTENT_SECURITY_POLICY, POLICY),
            (header::REFERRER_POLICY, "no-referrer"),
            (header::CACHE_CONTROL, "no-cache"),
            (header::ETAG, tag.as_str()),
        ];
        if request
            .get(header::IF_NONE_MATCH)
            .is_some_and(|known| *known == tag)
        {
            return (StatusCode::NOT_MODIFIED, headers).into_response();
        }
        (headers, self.bytes).into_response()
    }
}
