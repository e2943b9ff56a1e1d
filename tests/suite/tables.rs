//! `sequence.table`.

use crate::project::{Project, SCENE};
use crate::still::Still;

#[test]
fn a_table_from_a_spreadsheet_reads_as_a_clean_one_and_a_bad_row_is_named() {
    let project = Project::with(&format!("{SCENE}[sequence]\ntable = 'rows.csv'\n"));
    let facts = |rows: &str| {
        project.write("rows.csv", rows);
        project.run("info scene.toml --json")
    };
    let clean = facts("date,location.latitude,seed\n2026-01-01 12:00,-33.5,4\n2030-07-01 sunset,,5\n");
    assert_eq!(clean.lines().count(), 2);
    assert_eq!(
        clean,
        facts(
            "\u{feff}Date;location.latitude;Seed\r\n2026-01-01 12:00;-33,5;4\r\n;;\r\n2030-07-01 sunset;;5\r\n\r\n"
        )
    );
    project.write("rows.csv", "seed,weather.cloud_cover\n1,0.5\n\n2,50\n");
    let message = project.said("info scene.toml", 2);
    assert!(message.contains("line 4") && message.contains("weather.cloud_cover"), "{message}");
}

#[test]
fn a_table_may_have_a_title_and_dates_with_the_day_first() {
    let project = Project::with(&format!("{SCENE}[sequence]\ntable = 'rows.csv'\n"));
    let facts = |rows: &str| {
        project.write("rows.csv", rows);
        project.run("info scene.toml --json")
    };
    let clean = facts("date,seed\n2026-04-03 12:00,4\n2026-06-21 09:00,5\n");
    assert_eq!(clean, facts("Skies, spring\n\ndate,seed\n03/04/2026 12:00,4\n21/06/2026 09:00,5\n"));
    assert_eq!(clean, facts("date;seed\n4/3/2026 12:00 PM;4\n6/21/2026 9:00 AM;5\n"));
}

#[test]
fn a_row_renders_as_the_same_values_do_in_a_still() {
    let project = Project::with(&format!("{SCENE}[output]\nwidth = 48\nheight = 27\n"));
    project
        .write("rows.csv", "date,seed,weather.cloud_cover\n2026-01-01 03:00,1,0\n2026-08-01 10:00,7,0.4\n");
    project.run("render scene.toml --set sequence.table=rows.csv -o #.png");
    project.run("render scene.toml --set date=2026-08-01T10:00:00 --set seed=7 --set weather.cloud_cover=0.4 -o still.png");
    let pixels = |name| Still::read(&project.path(name)).unwrap().pixels;
    assert!(pixels("2.png") == pixels("still.png"));
}
