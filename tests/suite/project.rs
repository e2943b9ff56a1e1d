//! The binary, in a folder of its own.

use std::fs;
use std::path::{Path, PathBuf};

use assert_cmd::Command;
use tempfile::TempDir;

pub const SCENE: &str = "date = 2026-06-21T21:30:00\n[location]\nlatitude = 43.5\nlongitude = -1.5\n";

pub fn elements(folder: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_elements"));
    command.current_dir(folder);
    command
}

/// A folder that holds `scene.toml`.
pub struct Project(pub TempDir);

impl Project {
    pub fn with(text: &str) -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        fs::write(project.0.path().join("scene.toml"), text).unwrap();
        project
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = elements(self.0.path());
        command.args(line.split_whitespace());
        command
    }

    pub fn run(&self, line: &str) -> String {
        String::from_utf8(self.command(line).assert().success().get_output().stdout.clone()).unwrap()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    /// What a command says on stderr as it ends with a status.
    #[track_caller]
    pub fn said(&self, line: &str, status: i32) -> String {
        String::from_utf8(self.command(line).assert().code(status).get_output().stderr.clone()).unwrap()
    }

    /// All that a folder holds, hidden files too, in order.
    pub fn names(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).into_iter().flatten();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    #[track_caller]
    pub fn assert_fails(&self, command: &mut Command, status: i32, words: &str) {
        let message = String::from_utf8(command.assert().code(status).get_output().stderr.clone()).unwrap();
        assert!(message.contains(words), "{message}");
        assert_eq!(fs::read_dir(self.0.path()).unwrap().count(), 1, "something was written");
    }
}
