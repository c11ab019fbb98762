//! Finds a folder's repository and remote by reading git's files, since running git would cost each prompt a process.

use std::fs;
use std::path::{Path, PathBuf};

use super::{Project, real_path};

/// How many clones of local clones are followed. They can form a ring.
const MOST_HOPS: usize = 4;

pub(super) fn repository_of(folder: &Path) -> Option<Project> {
    // A repository of dotfiles must not make one project of everything under the home folder.
    let home = etcetera::home_dir()
        .ok()
        .map(|home| real_path(&home))
        .filter(|home| home != folder);
    let common = folder
        .ancestors()
        .take_while(|above| Some(*above) != home.as_deref())
        .find_map(common_folder)?;
    Some(identify(&common, MOST_HOPS))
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
    let root = common
        .parent()
        .filter(|_| common.ends_with(".git"))
        .unwrap_or(common)
        .to_owned();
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
    let (mut section, mut remotes) = (None, Vec::new());
    for mut line in config.lines().map(str::trim) {
        if let Some((header, rest)) = line.strip_prefix('[').and_then(|line| line.split_once(']')) {
            let parts = header
                .split_once([' ', '\t', '.'])
                .filter(|(kind, _)| kind.eq_ignore_ascii_case("remote"));
            (section, line) = (parts.map(|(_, name)| name.trim().trim_matches('"')), rest);
        }
        if let (Some(name), Some((key, value))) = (section, line.split_once('='))
            && key.trim().eq_ignore_ascii_case("url")
        {
            remotes.push((name, config_value(value)));
        }
    }
    let remotes = remotes.into_iter().filter(|(_, url)| !url.is_empty());
    remotes
        .min_by_key(|(name, _)| (*name != "origin", *name != "upstream"))
        .map(|(_, url)| url)
}

/// Without its quotes, escapes and comment.
fn config_value(written: &str) -> String {
    let (mut value, mut is_quoted, mut characters) = (String::new(), false, written.chars());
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
fn normalise(url: &str) -> Option<String> {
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
