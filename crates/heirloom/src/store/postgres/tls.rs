//! `sslmode` and related parameters, with libpq's semantics.

use std::sync::Arc;

use postgres::config::SslMode;
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::crypto::WebPkiSupportedAlgorithms;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::{
    CertificateError, ClientConfig, DigitallySignedStruct, RootCertStore, SignatureScheme,
};
use tokio_postgres_rustls::MakeRustlsConnect;
use x509_cert::Certificate;
use x509_cert::der::oid::db::{rfc4519::COMMON_NAME, rfc5280::ID_CE_SUBJECT_ALT_NAME};
use x509_cert::der::{Decode, Encode};

use super::address::{Parameters, invalid};
use crate::{Error, Result};

pub(super) struct Tls {
    pub mode: SslMode,
    pub connector: MakeRustlsConnect,
}

impl Tls {
    pub fn new(parameters: &Parameters) -> Result<Self> {
        let get = |name| {
            parameters
                .get(name)
                .map(String::as_str)
                .filter(|value| !value.is_empty())
        };
        let roots = get("sslrootcert");
        let name = get("sslmode").unwrap_or(if roots == Some("system") {
            "verify-full"
        } else {
            "prefer"
        });
        let mode = match name {
            "disable" => SslMode::Disable,
            "allow" | "prefer" => SslMode::Prefer,
            "require" | "verify-ca" | "verify-full" => SslMode::Require,
            _ => {
                return Err(invalid(
                    "`sslmode` must be disable, prefer, require, verify-ca or verify-full",
                ));
            }
        };
        let builder =
            ClientConfig::builder_with_provider(provider()).with_safe_default_protocol_versions();
        let builder = builder
            .map_err(unusable)?
            .dangerous()
            .with_custom_certificate_verifier(verifier(name, roots)?);
        let mut config = match (get("sslcert"), get("sslkey")) {
            (None, None) => builder.with_no_client_auth(),
            (Some(chain), Some(key)) => {
                let key = PrivateKeyDer::from_pem_file(key)
                    .map_err(|cause| unreadable("sslkey", key, cause))?;
                builder
                    .with_client_auth_cert(certificates("sslcert", chain)?, key)
                    .map_err(unusable)?
            }
            _ => return Err(invalid("`sslcert` and `sslkey` go together")),
        };
        config.alpn_protocols = vec![b"postgresql".to_vec()];
        Ok(Self {
            mode,
            connector: MakeRustlsConnect::new(config),
        })
    }
}

#[allow(
    deprecated,
    reason = "the other provider, aws-lc, is a far heavier build"
)]
fn provider() -> Arc<rustls::crypto::CryptoProvider> {
    Arc::new(rustls::crypto::ring::default_provider())
}

fn verifier(mode: &str, roots: Option<&str>) -> Result<Arc<dyn ServerCertVerifier>> {
    let trusted = match (mode, roots) {
        ("verify-full", None | Some("system")) => {
            return Ok(Arc::new(
                rustls_platform_verifier::Verifier::new(provider()).map_err(unusable)?,
            ));
        }
        // A public authority certifies anyone for their own name, so the host name must be checked too.
        (_, Some("system")) => {
            return Err(invalid("`sslrootcert=system` needs `sslmode=verify-full`"));
        }
        ("verify-ca", None) => return Err(invalid("`sslmode=verify-ca` needs `sslrootcert=FILE`")),
        ("disable", _) | (_, None) => Vec::new(),
        (_, Some(file)) => certificates("sslrootcert", file)?,
    };
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(trusted.iter().cloned());
    let algorithms = provider().signature_verification_algorithms;
    Ok(Arc::new(Verifier {
        trusted,
        roots,
        checks_name: mode == "verify-full",
        algorithms,
    }))
}

fn certificates(parameter: &str, file: &str) -> Result<Vec<CertificateDer<'static>>> {
    let found =
        CertificateDer::pem_file_iter(file).and_then(Iterator::collect::<Result<Vec<_>, _>>);
    match found.map_err(|cause| unreadable(parameter, file, cause))? {
        found if found.is_empty() => {
            Err(unreadable(parameter, file, "it holds no PEM certificate"))
        }
        found => Ok(found),
    }
}

fn unreadable(parameter: &str, file: &str, cause: impl std::fmt::Display) -> Error {
    invalid(&format!(
        "`{parameter}` names {file}, which cannot be used ({cause})"
    ))
}

fn unusable(cause: rustls::Error) -> Error {
    invalid(&format!("TLS cannot be set up ({cause})"))
}

#[derive(Debug)]
struct Verifier {
    /// With none, the connection is encrypted but the server is not identified.
    trusted: Vec<CertificateDer<'static>>,
    roots: RootCertStore,
    checks_name: bool,
    algorithms: WebPkiSupportedAlgorithms,
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        own: &CertificateDer<'_>,
        chain: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        _ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        if self.trusted.is_empty() {
            return Ok(ServerCertVerified::assertion());
        }
        let parsed = ParsedCertificate::try_from(own)?;
        let fields = decode(own)?;
        // A self-signed certificate is its own root, which the usual check refuses.
        if !(self.trusted.contains(own) && is_valid_at(&fields, now)) {
            let algorithms = self.algorithms.all;
            rustls::client::verify_server_cert_signed_by_trust_anchor(
                &parsed,
                &self.roots,
                chain,
                now,
                algorithms,
            )?;
        }
        if self.checks_name && !has_only_common_name(&fields, &name.to_str()) {
            rustls::client::verify_server_name(&parsed, name)?;
        }
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        rustls::crypto::verify_tls12_signature(message, certificate, signature, &self.algorithms)
    }

    /// Verifies with the public key alone, so that `require` also works with old X.509 version 1 certificates.
    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        let key = decode(certificate)?
            .tbs_certificate
            .subject_public_key_info
            .to_der();
        let key = key.map_err(|_| CertificateError::BadEncoding)?;
        rustls::crypto::verify_tls13_signature_with_raw_key(
            message,
            &key.into(),
            signature,
            &self.algorithms,
        )
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}

fn decode(certificate: &CertificateDer<'_>) -> Result<Certificate, CertificateError> {
    Certificate::from_der(certificate).map_err(|_| CertificateError::BadEncoding)
}

fn is_valid_at(certificate: &Certificate, now: UnixTime) -> bool {
    let validity = certificate.tbs_certificate.validity;
    let [first, last] =
        [validity.not_before, validity.not_after].map(|time| time.to_unix_duration().as_secs());
    (first..=last).contains(&now.as_secs())
}

/// libpq reads the common name of a certificate that lists no other names.
fn has_only_common_name(certificate: &Certificate, host: &str) -> bool {
    let fields = &certificate.tbs_certificate;
    let lists_names = fields
        .extensions
        .iter()
        .flatten()
        .any(|extension| extension.extn_id == ID_CE_SUBJECT_ALT_NAME);
    let common = fields
        .subject
        .0
        .iter()
        .flat_map(|part| part.0.iter())
        .find(|field| field.oid == COMMON_NAME);
    !lists_names
        && common.is_some_and(|field| field.value.value().eq_ignore_ascii_case(host.as_bytes()))
}
