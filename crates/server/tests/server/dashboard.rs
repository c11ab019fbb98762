use crate::support::Running;

#[test]
fn the_page_needs_no_token_and_comes_under_its_policy_until_it_changes() {
    let server = Running::new();
    server.owner();
    for path in ["/", "/dashboard/app.js", "/dashboard/vendor/licenses.txt"] {
        let reply = server.anyone.get(path);
        assert_eq!(reply.status, 200, "{path}");
        assert!(
            reply.headers["content-security-policy"]
                .to_str()
                .unwrap()
                .starts_with("default-src 'none';")
        );
        let again = |tag: &str| {
            server
                .anyone
                .with_header("if-none-match", tag)
                .get(path)
                .status
        };
        assert_eq!(
            (
                again(reply.headers["etag"].to_str().unwrap()),
                again("\"older\"")
            ),
            (304, 200),
            "{path}"
        );
    }
    assert_eq!(server.anyone.get("/dashboard/package.json").status, 404);

    let from_elsewhere = server.anyone.with_header("sec-fetch-site", "cross-site");
    let status = |destination| {
        from_elsewhere
            .with_header("sec-fetch-dest", destination)
            .get("/")
            .status
    };
    assert_eq!((status("document"), status("iframe")), (200, 403));
}
