//! Runs the commands of a how-to page that need a cluster. They stand in blocks marked `console seed`.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use regex::Regex;
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::process::Command;

use super::apiserver::ApiServer;
use super::program::Run;

pub struct HowTo {
    /// Each command, with what the page shows under it.
    examples: VecDeque<(String, String)>,
    folder: TempDir,
}

/// `...` stands for any text, within a line or as a line of its own. So does an ID.
pub fn pattern(shown: &str) -> Regex {
    let id = Regex::new(r"[0-9a-f]{8}(\\-[0-9a-f]{4}){3}\\-[0-9a-f]{12}").unwrap();
    let line = |line: &str| match line.trim() {
        "..." => r"(?:.*\n)*".into(),
        _ => id.replace_all(&regex::escape(line), "[0-9a-f-]{36}").replace(r"\.\.\.", ".*") + r"\n",
    };
    Regex::new(&format!(r"\A{}\z", shown.lines().map(line).collect::<String>())).unwrap()
}

impl HowTo {
    /// `page` is below `docs/`. The commands run in a new folder that has `example/`, and is also their home.
    pub fn open(page: &str) -> Self {
        let (root, folder) = (Path::new(env!("CARGO_MANIFEST_DIR")), TempDir::new().unwrap());
        std::os::unix::fs::symlink(root.join("example"), folder.path().join("example")).unwrap();
        let text = std::fs::read_to_string(root.join("docs").join(page)).unwrap();
        let blocks = Regex::new(r"(?s)```console seed(\n.*?)\n```").unwrap();
        let examples =
            blocks.captures_iter(&text).flat_map(|block| block.get(1).unwrap().as_str().split("\n$ ").skip(1));
        let split = |example: &str| {
            let (line, shown) = example.split_once('\n').unwrap_or((example, ""));
            (line.to_owned(), shown.to_owned())
        };
        Self { examples: examples.map(split).collect(), folder }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Writes a kubeconfig with these contexts, of which the first is the current one.
    pub fn kubeconfig(&self, file: &str, contexts: &[(&str, &ApiServer)]) {
        let mut config = json!({"current-context": contexts[0].0, "contexts": [], "clusters": [], "users": []});
        for (name, server) in contexts {
            let admin: Value = serde_json::from_slice(&std::fs::read(server.admin_kubeconfig()).unwrap()).unwrap();
            for (list, key, entry) in [
                ("contexts", "context", &json!({"cluster": name, "user": name})),
                ("clusters", "cluster", &admin["clusters"][0]["cluster"]),
                ("users", "user", &admin["users"][0]["user"]),
            ] {
                config[list].as_array_mut().unwrap().push(json!({"name": name, key: entry}));
            }
        }
        std::fs::create_dir_all(self.path(file).parent().unwrap()).unwrap();
        std::fs::write(self.path(file), config.to_string()).unwrap();
    }

    /// Any line, in a shell that has the program on its PATH, and none of the caller's clouds or clusters.
    pub fn command(&self, line: &str) -> Command {
        let programs = Path::new(env!("CARGO_BIN_EXE_rootstock")).parent().unwrap();
        let mut shell = Command::new("sh");
        shell.env_clear().env("PATH", format!("{}:{}", programs.display(), std::env::var("PATH").unwrap()));
        shell.env("HOME", self.folder.path()).current_dir(&self.folder).args(["-c", line]);
        shell.stdin(Stdio::null()).kill_on_drop(true);
        shell
    }

    pub async fn shell(&self, line: &str) -> Run {
        Run::of(&mut self.command(line)).await
    }

    /// Runs the page's next command, which must have `words` in it and print what the page shows, on either stream.
    /// It must fail if the page shows an error or a blocker, and succeed otherwise.
    pub async fn next(&mut self, words: &str) {
        let (line, shown) = self.examples.pop_front().expect("the page has another command");
        assert!(line.contains(words), "the page's next command is `{line}`");
        let run = self.shell(&format!("exec 2>&1; {line}")).await;
        assert!(pattern(&shown).is_match(&run.stdout), "`{line}` prints:\n{}", run.stdout);
        let fails = shown.lines().any(|line| line.starts_with("error: ") || line.starts_with("Blocked: "));
        assert_eq!(run.code, Some(fails.into()), "`{line}` prints:\n{}", run.stdout);
    }

    #[track_caller]
    pub fn assert_finished(&self) {
        assert!(self.examples.is_empty(), "not run: {:?}", self.examples);
    }
}
