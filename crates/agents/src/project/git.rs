//! Finds a folder's repository and remote by reading git's files, since running git would cost each prompt a process.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use super::{Project, fingerprint, real_path};
use crate::files;

/// How many clones of local clones are followed. They can form a ring.
const MOST_HOPS: usize = 4;

pub(super) fn repository_of(folder: &Path) -> Option<Project> {
    Repository::of(folder).map(|repository| identify(&repository.0, MOST_HOPS))
}

/// The folder of git's own files that all work trees of one clone share.
pub(super) struct Repository(PathBuf);

impl Repository {
    pub fn of(folder: &Path) -> Option<Self> {
        // A repository of dotfiles must not make one project of everything under the home folder.
        let home = etcetera::home_dir()
            .ok()
            .map(|home| real_path(&home))
            .filter(|home| home != folder);
        let common = folder
            .ancestors()
            .take_while(|above| Some(*above) != home.as_deref())
            .find_map(common_folder)?;
        Some(Self(common))
    }

    /// The folders of its work trees, the main one first.
    pub fn work_trees(&self) -> Vec<PathBuf> {
        let linked = files::listed(&self.0.join("worktrees"))
            .into_iter()
            .filter_map(|entry| {
                let git_file = entry.join(read(&entry.join("gitdir"))?.trim());
                Some(real_path(git_file.parent()?))
            });
        [root_of(&self.0)].into_iter().chain(linked).collect()
    }

    /// What tells this clone from any other, even after it was moved or its remote was changed.
    ///
    /// A first commit would not: all projects that began from one template share theirs.
    pub fn marks(&self) -> Vec<String> {
        let mut marks = Vec::new();
        // The log's first line says when, and by whom, the clone was made. Git drops it after some months.
        let mut first_line = String::new();
        if let Ok(log) = fs::File::open(self.0.join("logs/HEAD"))
            && BufReader::new(log)
                .read_line(&mut first_line)
                .is_ok_and(|length| length > 0)
        {
            marks.push(fingerprint(first_line.as_bytes()));
        }
        if let Ok(folder) = self.0.metadata()
            && let Ok(created) = folder.created()
        {
            #[cfg(unix)]
            let created = (created, std::os::unix::fs::MetadataExt::ino(&folder));
            marks.push(fingerprint(format!("{created:?}").as_bytes()));
        }
        marks
    }

    /// The remote that it was forked from.
    pub fn upstream(&self) -> Option<String> {
        let config = read(&self.0.join("config"))?;
        let (_, url) = remotes(&config)
            .into_iter()
            .find(|(name, _)| *name == "upstream")?;
        normalise(&url)
    }
}

fn root_of(common: &Path) -> PathBuf {
    match common.parent() {
        Some(parent) if common.ends_with(".git") => parent.to_owned(),
        _ => common.to_owned(),
    }
}

/// The folder of git's own files that all work trees share.
fn common_folder(tree: &Path) -> Option<PathBuf> {
    let mut own = tree.join(".git");
    if own.is_file() {
        own = tree.join(read(&own)?.strip_prefix("gitdir:")?.trim());
    }
    let common =
        read(&own.join("commondir")).map_or_else(|| own.clone(), |common| own.join(common.trim()));
    ["HEAD", "config"]
        .iter()
        .any(|name| common.join(name).is_file())
        .then(|| real_path(&common))
}

fn identify(common: &Path, hops: usize) -> Project {
    let root = root_of(common);
    let Some(url) = read(&common.join("config")).and_then(|config| main_remote(&config)) else {
        return Project { root, remote: None };
    };
    if let Some(remote) = normalise(&url) {
        return Project {
            root,
            remote: Some(remote),
        };
    }
    let origin = real_path(&root.join(url.strip_prefix("file://").unwrap_or(&url)));
    match hops {
        0 => Project { root, remote: None },
        _ => identify(&common_folder(&origin).unwrap_or(origin), hops - 1),
    }
}

fn read(file: &Path) -> Option<String> {
    let bytes = fs::read(Some(file).filter(|file| file.is_file())?).ok()?;
    Some(
        String::from_utf8_lossy(&bytes)
            .trim_start_matches('\u{feff}')
            .to_owned(),
    )
}

/// The URL of `origin`, else of `upstream`, else of the first remote.
fn main_remote(config: &str) -> Option<String> {
    let rank = |(name, _): &(&str, String)| (*name != "origin", *name != "upstream");
    remotes(config)
        .into_iter()
        .min_by_key(rank)
        .map(|(_, url)| url)
}

/// The name and the URL of each remote.
fn remotes(config: &str) -> Vec<(&str, String)> {
    let mut section = None;
    let mut remotes = Vec::new();
    for mut line in config.lines().map(str::trim) {
        if let Some((header, rest)) = line.strip_prefix('[').and_then(|line| line.split_once(']')) {
            let parts = header
                .split_once([' ', '\t', '.'])
                .filter(|(kind, _)| kind.eq_ignore_ascii_case("remote"));
            section = parts.map(|(_, name)| name.trim().trim_matches('"'));
            line = rest;
        }
        if let (Some(name), Some((key, value))) = (section, line.split_once('='))
            && key.trim().eq_ignore_ascii_case("url")
        {
            remotes.push((name, config_value(value)));
        }
    }
    remotes.retain(|(_, url)| !url.is_empty());
    remotes
}

/// Without its quotes, escapes and comment.
fn config_value(written: &str) -> String {
    let mut value = String::new();
    let mut is_quoted = false;
    let mut characters = written.chars();
    while let Some(character) = characters.next() {
        match character {
            '"' => is_quoted = !is_quoted,
            '#' | ';' if !is_quoted => break,
            '\\' => value.extend(characters.next()),
            _ => value.push(character),
        }
    }
    value.trim().to_owned()
}

/// `host/path`, the same for every protocol, and without credentials. A local path gives nothing.
pub(super) fn normalise(url: &str) -> Option<String> {
    let (authority, path) = match url.split_once("://") {
        Some(("file", _)) => return None,
        // A password may hold a slash, though it should not.
        Some((_, rest)) => {
            let rest = rest.rsplit_once('@').map_or(rest, |(_, rest)| rest);
            rest.split_once('/').unwrap_or((rest, ""))
        }
        None => {
            let is_local = |host: &str| host.len() < 2 || host.contains(['/', '\\']);
            url.split_once(':').filter(|(host, _)| !is_local(host))?;
            url.rsplit_once('@')
                .map_or(url, |(_, rest)| rest)
                .split_once(':')?
        }
    };
    let port = authority
        .rsplit_once(':')
        .filter(|(_, port)| port.bytes().all(|byte| byte.is_ascii_digit()));
    let host = port.map_or(authority, |(host, _)| host).to_lowercase();
    let path = path
        .split(['?', '#'])
        .next()
        .unwrap_or_default()
        .trim_matches('/')
        .to_lowercase();
    let path = path
        .strip_suffix(".git")
        .unwrap_or(&path)
        .trim_end_matches('/');
    Some(match host.as_str() {
        "ssh.github.com" | "www.github.com" => format!("github.com/{path}"),
        "ssh.dev.azure.com" | "dev.azure.com" => {
            format!(
                "dev.azure.com/{}",
                path.trim_start_matches("v3/").replace("/_git/", "/")
            )
        }
        _ => format!("{host}/{path}"),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_remote_is_one_name_without_credentials() {
        for url in [
            "https://git.example.org/Mill/Wheel.git",
            "https://ana:s3cr/et@git.example.org:8443/mill/wheel/",
            "https://token@GIT.example.org/mill/wheel.git?access_token=abc",
            "git@git.example.org:mill/wheel.git",
            "git.example.org:/mill/wheel",
            "ssh://git@git.example.org:2222/mill/wheel.git/",
        ] {
            assert_eq!(
                normalise(url).as_deref(),
                Some("git.example.org/mill/wheel"),
                "{url}"
            );
        }
        assert_eq!(
            normalise("git@ssh.dev.azure.com:v3/a/b/c"),
            normalise("https://a@dev.azure.com/a/b/_git/c")
        );
        for path in [
            "/srv/wheel.git",
            "../wheel",
            "file:///srv/wheel",
            r"C:\src\wheel",
            "./odd:name",
        ] {
            assert_eq!(normalise(path), None, "{path}");
        }
    }

    #[test]
    fn origin_is_chosen_among_remotes_and_submodules() {
        let config = "[submodule \"a\"]\r\n\turl = no\r\n[remote \"fork\"]\r\n\turl = first\r\n\
                      [Remote \"origin\"]\r\n\t# url = old\r\n\tURL=\"the one\" ; why\r\n\turl = mirror\r\n";
        assert_eq!(main_remote(config).as_deref(), Some("the one"));
        assert_eq!(
            main_remote("[remote \"fork\"] url = only").as_deref(),
            Some("only")
        );
        assert_eq!(main_remote("[core]\nbare = false"), None);
    }
}
