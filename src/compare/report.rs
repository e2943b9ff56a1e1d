//! A check of goldens, as one HTML page and as JUnit XML.

use std::path::{Path, PathBuf};

use base64::Engine;
use maud::{DOCTYPE, Html, html};

use crate::output::{WriteError, write_file};

/// How one scene fared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    /// Within the limits.
    Passed,
    /// Past them.
    Differs,
    /// There is no golden that it can be held against.
    Missing,
    /// It is a golden whose scene has gone, or no longer writes such a file.
    Orphaned,
    /// The check itself did not finish.
    Unfinished,
}

/// One scene's part of a report. Its pictures are PNG files' bytes.
pub struct Case {
    /// The scene's path within its folder, without the extension.
    pub name: String,
    /// How it fared.
    pub outcome: Outcome,
    /// As [`super::Difference::score`].
    pub score: f32,
    /// Its figures, or what went wrong.
    pub summary: String,
    /// What was expected.
    pub golden: Option<Vec<u8>>,
    /// What was rendered.
    pub new: Option<Vec<u8>>,
    /// Where they differ.
    pub heat_map: Option<Vec<u8>>,
}

impl Case {
    /// One with no pictures.
    pub fn bare(name: String, outcome: Outcome, summary: String) -> Self {
        Self { name, outcome, score: 0.0, summary, golden: None, new: None, heat_map: None }
    }
}

/// The folder of `index.html` and `junit.xml`.
pub struct Report<'a>(pub &'a Path);

impl Report<'_> {
    /// The page to look at.
    pub fn page(&self) -> PathBuf {
        self.0.join("index.html")
    }

    /// Replaces both files.
    pub fn write(&self, cases: &[Case]) -> Result<(), WriteError> {
        write_file(&self.0.join("junit.xml"), junit_report(cases).as_bytes())?;
        write_file(&self.page(), html_report(cases).as_bytes())
    }
}

impl Outcome {
    /// As it is printed.
    pub fn word(self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Differs => "differs",
            Self::Missing => "missing",
            Self::Orphaned => "orphan",
            Self::Unfinished => "error",
        }
    }
}

fn failures(cases: &[Case]) -> usize {
    cases.iter().filter(|case| case.outcome != Outcome::Passed).count()
}

fn picture(role: &str, png: &Option<Vec<u8>>) -> Html {
    html! {
        @if let Some(png) = png {
            figure {
                img.(role) alt=(role) src={ "data:image/png;base64," (base64::prelude::BASE64_STANDARD.encode(png)) };
                figcaption { (role) }
            }
        }
    }
}

/// Needs no other file. The worst come first.
fn html_report(cases: &[Case]) -> String {
    let mut sorted: Vec<&Case> = cases.iter().collect();
    sorted.sort_by(|a, b| b.outcome.cmp(&a.outcome).then(b.score.total_cmp(&a.score)));
    let title = format!("{} of {} goldens failed", failures(cases), cases.len());
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) }
                style { (Html::from_already_escaped_const(include_str!("report.css"))) }
            }
            body {
                h1 { (title) }
                @for case in sorted {
                    details.(case.outcome.word()) open[case.outcome != Outcome::Passed] {
                        summary { span.outcome { (case.outcome.word()) } " " b { (case.name) } " " (case.summary) }
                        .pictures { (picture("golden", &case.golden)) (picture("new", &case.new)) (picture("difference", &case.heat_map)) }
                        @if case.heat_map.is_some() {
                            .wipe {
                                img alt="new, on the right";
                                img alt="golden, on the left";
                                input type="range" min="0" max="100" step="any" aria-label="from the golden to the new picture";
                            }
                        }
                    }
                }
                script { (Html::from_already_escaped_const(include_str!("report.js"))) }
            }
        }
    };
    page.into_string()
}

/// One test case for each scene.
fn junit_report(cases: &[Case]) -> String {
    // XML has no way to write most control characters, nor these two.
    let plain = |text: &str| {
        text.replace(|letter: char| letter.is_control() || "\u{fffe}\u{ffff}".contains(letter), "\u{fffd}")
    };
    let report = html! {
        (Html::from_already_escaped_const(r#"<?xml version="1.0" encoding="UTF-8"?>"#))
        testsuites {
            testsuite name="elements golden" tests=(cases.len()) failures=(failures(cases)) errors="0" {
                @for case in cases {
                    testcase classname="golden" name=(plain(&case.name)) {
                        @if case.outcome != Outcome::Passed {
                            failure type=(case.outcome.word()) message=(plain(&case.summary)) {}
                        }
                    }
                }
            }
        }
    };
    report.into_string()
}
