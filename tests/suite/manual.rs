//! The README, the docs and `--help` say what the program does.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use assert_cmd::Command;

use crate::project::{Project, SCENE};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// Stands in for `elements`, and only makes the pictures tiny and the sequences short.
const SHRINKING: &str = r#"#!/bin/bash
given=()
while (($#)); do
    if [[ $1 == --size ]]; then shift; else given+=("${1/#sequence.frames=*/sequence.frames=2}"); fi
    shift
done
[[ ${given[0]} =~ render|golden ]] && given+=(--size 8x48)
exec "$ELEMENTS" "${given[@]}"
"#;

fn pages() -> Vec<PathBuf> {
    let docs = fs::read_dir(Path::new(ROOT).join("docs")).unwrap().map(|entry| entry.unwrap().path());
    docs.filter(|path| path.extension().is_some_and(|ending| ending == "md"))
        .chain([Path::new(ROOT).join("README.md")])
        .collect()
}

fn run_shell(project: &Project, lines: &str) {
    fs::create_dir_all(project.path("bin")).unwrap();
    project.write("bin/elements", SHRINKING);
    fs::set_permissions(project.path("bin/elements"), fs::Permissions::from_mode(0o755)).unwrap();
    // `make` and `cargo` would start these tests again, so they only say what they would do.
    let script = format!(
        "make() {{ command make -n -C '{ROOT}' \"$@\"; }}\ncargo() {{ command cargo \"$1\" --help; }}\n{lines}"
    );
    let path = format!("{}:{}", project.path("bin").display(), std::env::var("PATH").unwrap());
    let mut bash = Command::new("bash");
    bash.args(["-ec", &script]).env("PATH", path).env("ELEMENTS", env!("CARGO_BIN_EXE_elements"));
    bash.current_dir(project.path("")).assert().code(i32::from(lines.contains("exits with 1")));
}

#[test]
#[ignore = "slow: `make test-slow` runs it"]
fn every_command_and_scene_in_the_manual_runs() {
    let mut count = 0;
    for page in pages() {
        let (text, project) = (fs::read_to_string(page).unwrap(), Project::with(""));
        for (language, block) in
            text.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'))
        {
            match language {
                "sh" => run_shell(&project, block),
                "toml" => {
                    let name =
                        block.lines().next().and_then(|line| line.strip_prefix("# ")).unwrap_or("scene.toml");
                    project.write(name, block);
                    run_shell(&project, &format!("elements render {name} --frames 1 -o first.png"));
                }
                _ => continue,
            }
            count += 1;
        }
    }
    assert!(count >= 12, "{count}");
}

#[test]
fn every_example_in_the_help_runs() {
    let project = Project::with(SCENE);
    project.write("day.toml", format!("{SCENE}[sequence]\nframes = 10"));
    run_shell(
        &project,
        "elements render scene.toml -o old.png -o new.png -o old.exr -o new.exr; mkdir scenes; cp scene.toml scenes",
    );
    for command in [
        "",
        "render",
        "info",
        "encode",
        "compare",
        "golden",
        "init",
        "schema",
        "completions",
        "devices",
        "licenses",
    ] {
        let help = project.run(&format!("{command} --help"));
        let (_, examples) =
            help.split_once("\nExample").unwrap_or_else(|| panic!("{command} has no example"));
        run_shell(&project, examples.split_once('\n').unwrap().1);
    }
}

#[test]
fn the_page_of_keys_is_current() {
    let printed = Project::with("").run("schema --markdown");
    assert!(printed == include_str!("../../docs/keys.md"), "run `make docs`");
}

#[test]
fn every_link_leads_to_a_file() {
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        for target in text.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next()) {
            assert!(page.with_file_name(target).exists(), "{}: {target}", page.display());
        }
    }
}
