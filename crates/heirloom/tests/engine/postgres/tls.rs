use std::process::Command;

use heirloom::{Engine, Options};
use heirloom_testkit::PostgresServer;

/// Two authorities, and certificates for `localhost` in the forms that servers have.
const MAKE_CERTIFICATES: &str = "set -e
    key='-newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes'
    for name in ca other; do openssl req -x509 $key -subj /CN=$name -keyout $name.key -out $name.crt; done
    openssl req -x509 $key -subj /CN=localhost -keyout own.key -out own.crt
    echo subjectAltName=DNS:localhost > names
    for name in signed postgres; do
        openssl req -new $key -subj /CN=$name -keyout $name.key -out $name.csr
        openssl x509 -req -in $name.csr -CA ca.crt -CAkey ca.key -set_serial 2 -extfile names -out $name.crt
    done
    openssl req -new $key -subj /CN=localhost -keyout bare.key -out bare.csr
    openssl x509 -req -in bare.csr -CA ca.crt -CAkey ca.key -set_serial 3 -out bare.crt
    chmod 600 *.key; [ $(id -u) != 0 ] || chown nobody *.key *.crt";

/// The server then refuses every connection without TLS.
fn serve_tls(server: &PostgresServer, name: &str, method: &str) {
    let settings = format!(
        "ssl = on\nssl_cert_file = '{name}.crt'\nssl_key_file = '{name}.key'\nssl_ca_file = 'ca.crt'"
    );
    std::fs::write(server.data().join("postgresql.auto.conf"), settings).unwrap();
    std::fs::write(
        server.data().join("pg_hba.conf"),
        format!("hostssl all all 127.0.0.1/32 {method}"),
    )
    .unwrap();
    server.restart();
}

#[test]
#[ignore = "needs PostgreSQL: run `scripts/test postgres`"]
fn each_sslmode_means_what_it_means_to_libpq() {
    let server = PostgresServer::start();
    let made = Command::new("sh")
        .args(["-c", MAKE_CERTIFICATES])
        .current_dir(server.data())
        .output()
        .unwrap();
    assert!(
        made.status.success(),
        "{}",
        String::from_utf8_lossy(&made.stderr)
    );
    // The fault, or "" for a connection that must succeed.
    let expect = |host: &str, parameters: &str, fault: &str| {
        let parameters = parameters.replace('~', server.data().to_str().unwrap());
        let url = format!("{}?{parameters}", server.url().replace("127.0.0.1", host));
        let outcome = Engine::open(&url, Options::default())
            .err()
            .map(|error| error.to_string())
            .unwrap_or_default();
        assert!(
            outcome.contains(fault) && outcome.is_empty() == fault.is_empty(),
            "{url}: {outcome}"
        );
    };
    expect("localhost", "sslmode=prefer", "");
    expect("localhost", "sslmode=require", "does not support TLS");

    serve_tls(&server, "signed", "trust");
    expect("localhost", "sslmode=disable", "no encryption");
    expect("localhost", "", "");
    expect("127.0.0.1", "sslmode=require", "");
    expect(
        "localhost",
        "sslmode=require&sslrootcert=~/other.crt",
        "UnknownIssuer",
    );
    expect("127.0.0.1", "sslmode=verify-ca&sslrootcert=~/ca.crt", "");
    expect(
        "localhost",
        "sslmode=verify-ca&sslrootcert=~/other.crt",
        "UnknownIssuer",
    );
    expect("localhost", "sslmode=verify-ca", "needs `sslrootcert");
    expect("localhost", "sslmode=verify-full&sslrootcert=~/ca.crt", "");
    expect(
        "127.0.0.1",
        "sslmode=verify-full&sslrootcert=~/ca.crt",
        "not valid for name",
    );
    expect(
        "localhost",
        "sslmode=verify-full&sslrootcert=~/absent.crt",
        "absent.crt",
    );
    expect(
        "localhost",
        "sslmode=verify-full&sslrootcert=~/ca.key",
        "no PEM certificate",
    );
    expect("localhost", "sslrootcert=system", "certificate");

    serve_tls(&server, "own", "trust");
    expect("localhost", "sslmode=verify-full&sslrootcert=~/own.crt", "");
    expect(
        "127.0.0.1",
        "sslmode=verify-full&sslrootcert=~/own.crt",
        "not valid for name",
    );
    expect(
        "localhost",
        "sslmode=verify-ca&sslrootcert=~/ca.crt",
        "invalid peer certificate",
    );

    serve_tls(&server, "bare", "cert");
    expect("localhost", "sslmode=require", "client certificate");
    expect(
        "localhost",
        "sslmode=require&sslcert=~/postgres.crt&sslkey=~/postgres.key",
        "",
    );
}
