//! Keeps a verified copy of a hub's model in the cache.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use super::download::{Checksum, Downloader, Remote};
use super::spec::Spec;
use super::{DEFAULT_MODEL, LocalOptions, MULTILINGUAL_MODEL, files};

const PINNED_REVISION: &str = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41";

/// The SHA-256 of each file of the default model.
pub(super) const PINNED: [(&str, &str); 7] = [
    (
        files::CONFIG,
        "953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41",
    ),
    (
        files::MODULES,
        "84e40c8e006c9b1d6c122e02cba9b02458120b5fb0c87b746c41e0207cf642cf",
    ),
    (
        files::POOLING,
        "4be450dde3b0273bb9787637cfbd28fe04a7ba6ab9d36ac48e92b11e350ffc23",
    ),
    (
        files::SENTENCE_CONFIG,
        "fc1993fde0a95c24ec6c022539d41cf6e2f7c9721e5415d6fb6897472a9cd4b7",
    ),
    (
        files::PROMPTS,
        "061ca9d39661d6c6d6de5ba27f79a1cd5770ea247f8d46412a68a498dc5ac9f3",
    ),
    (
        files::TOKENIZER,
        "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037",
    ),
    (
        files::WEIGHTS,
        "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
    ),
];

/// The multilingual model is pinned too, since it is downloaded automatically and the reader was trained on these
/// weights.
const MULTILINGUAL_REVISION: &str = "e8f8c211226b894fcb81acc59f3b34ba3efd5f42";
const MULTILINGUAL_PINNED: [(&str, &str); 7] = [
    (
        files::CONFIG,
        "6300193cb75e01cf80c96decef7187dfb33094d97cc1490b7ead6ff134476e4e",
    ),
    (
        files::MODULES,
        "8f4b264b80206c830bebbdcae377e137925650a433b689343a63bdc9b3145460",
    ),
    (
        files::POOLING,
        "4be450dde3b0273bb9787637cfbd28fe04a7ba6ab9d36ac48e92b11e350ffc23",
    ),
    (
        files::SENTENCE_CONFIG,
        "70f4448f31320443fe3557cacea5abf2dcc4915dda8c80646bec9f3bb0aa5a1f",
    ),
    (
        files::PROMPTS,
        "b8c64b5cece00d8424b4896ea75b512b6008576088497609dfeb6bd63e6d36b8",
    ),
    (
        files::TOKENIZER,
        "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8",
    ),
    (
        files::WEIGHTS,
        "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
    ),
];

/// Written last, so it also marks a download as complete.
const MANIFEST: &str = "heirloom.json";

#[derive(serde::Serialize, serde::Deserialize)]
struct Manifest {
    revision: String,
    sha256: BTreeMap<String, String>,
}

impl Manifest {
    fn of(model: &str, folder: &Path) -> Option<Self> {
        let (revision, pinned) = match model {
            DEFAULT_MODEL => (PINNED_REVISION, PINNED),
            MULTILINGUAL_MODEL => (MULTILINGUAL_REVISION, MULTILINGUAL_PINNED),
            _ => return serde_json::from_slice(&fs::read(folder.join(MANIFEST)).ok()?).ok(),
        };
        let sha256 = pinned.map(|(name, hash)| (name.to_owned(), hash.to_owned()));
        Some(Self {
            revision: revision.to_owned(),
            sha256: sha256.into(),
        })
    }

    /// The files that are missing or damaged.
    fn faults(&self, folder: &Path) -> Vec<&'static str> {
        let is_faulty = |name: &&str| {
            let expected = self.sha256.get(*name);
            expected.is_some_and(|expected| {
                files::sha256(&folder.join(name)).ok().as_ref() != Some(expected)
            })
        };
        files::ALL.into_iter().filter(is_faulty).collect()
    }
}

pub(super) fn is_installed(model: &str, folder: &Path) -> bool {
    Manifest::of(model, folder).is_some_and(|manifest| {
        manifest
            .sha256
            .keys()
            .all(|name| folder.join(name).is_file())
    })
}

/// Checks every file, and fetches those that are missing or damaged.
pub(super) fn install(model: &str, folder: &Path, options: &LocalOptions) -> Result<(), String> {
    let faults = Manifest::of(model, folder).map(|manifest| manifest.faults(folder));
    if faults.as_ref().is_some_and(Vec::is_empty) {
        return Ok(());
    }
    if !options.downloads {
        let cause = match faults
            .iter()
            .flatten()
            .map(|name| folder.join(name))
            .find(|path| path.exists())
        {
            Some(path) => format!("{} is damaged", path.display()),
            None => format!("it is not in {}", options.cache_dir.display()),
        };
        return Err(format!(
            "{cause}, and downloads are turned off; allow them, or name a folder that holds the model"
        ));
    }
    let downloader = Downloader::new(model, options)?;
    let _lock = files::lock(folder).map_err(|error| {
        format!(
            "cannot write to {}: {error}; choose another folder for models",
            options.cache_dir.display()
        )
    })?;
    // Another process may have done the work while this one waited.
    match Manifest::of(model, folder) {
        Some(manifest) => manifest.faults(folder).into_iter().try_for_each(|name| {
            let checksum = Checksum::Sha256(manifest.sha256[name].clone());
            downloader.fetch(
                name,
                &Remote {
                    revision: manifest.revision.clone(),
                    checksum,
                },
                folder,
            )
        }),
        None => download_latest(&downloader, folder),
    }
}

fn download_latest(downloader: &Downloader, folder: &Path) -> Result<(), String> {
    let mut manifest = Manifest {
        revision: "main".to_owned(),
        sha256: BTreeMap::new(),
    };
    for name in files::ALL {
        if name == files::TOKENIZER {
            Spec::read(folder)?;
        }
        match downloader.look_up(name, &manifest.revision)? {
            Some(remote) => {
                downloader.fetch(name, &remote, folder)?;
                let hash = files::sha256(&folder.join(name))
                    .map_err(|error| format!("cannot read {name}: {error}"))?;
                manifest.sha256.insert(name.to_owned(), hash);
                manifest.revision = remote.revision;
            }
            None if name == files::CONFIG => {
                return Err("the hub has no such model; check its name".to_owned());
            }
            None if files::REQUIRED.contains(&name) => {
                return Err(format!(
                    "the hub has no {name} for it; choose a model that has one"
                ));
            }
            None => {}
        }
    }
    let json = serde_json::to_vec_pretty(&manifest).map_err(|error| error.to_string())?;
    files::replace(&folder.join(MANIFEST), &json)
        .map_err(|error| format!("cannot write {MANIFEST}: {error}"))
}
