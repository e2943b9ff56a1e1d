//! `elements info`.

use std::io::{self, BufWriter, Write};

use crate::batch::in_order;
use crate::output::{Almanacs, describe};
use serde_json::Value;

use super::Failure;
use super::scene_args::SceneArgs;

const FRAMES_AT_ONCE: usize = 256;

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  elements info sunset.toml\n  elements info day.toml --json --frames 1-10"
)]
pub struct Args {
    #[command(flatten)]
    scene: SceneArgs,
    /// Print one line of JSON for each frame
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let (timeline, frames) = args.scene.load()?;
    let (mut out, almanacs) = (BufWriter::new(io::stdout().lock()), Almanacs::default());
    let mut printed_events = Value::Null;
    let facts_of = |number| timeline.try_frame(number).map(|frame| describe(&frame, &almanacs));
    for facts in in_order(&frames, FRAMES_AT_ONCE, facts_of) {
        let mut facts = facts?;
        if args.json {
            writeln!(out, "{facts}")?;
            continue;
        }
        if facts["events"] != printed_events {
            print_events(&mut out, &facts)?;
            printed_events = facts["events"].take();
        }
        print_frame(&mut out, &facts)?;
    }
    Ok(out.flush()?)
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or(f64::NAN)
}

fn print_events(out: &mut impl Write, facts: &Value) -> io::Result<()> {
    writeln!(out, "{} in {}", &text(&facts["local"])[..10], text(&facts["timezone"]))?;
    for (name, times) in facts["events"].as_object().into_iter().flatten() {
        let clock_times: Vec<&str> =
            times.as_array().into_iter().flatten().map(|time| &text(time)[11..19]).collect();
        let listed = if clock_times.is_empty() { "none".to_owned() } else { clock_times.join(", ") };
        writeln!(out, "  {name:<18} {listed}")?;
    }
    Ok(())
}

fn print_weather(out: &mut impl Write, weather: &Value) -> io::Result<()> {
    let [cover, wind_m_s, from_deg, seen_m] =
        ["cloud_cover", "wind_speed_m_s", "wind_from_deg", "visibility_m"].map(|key| number(&weather[key]));
    write!(
        out,
        "  weather   cover {cover:.2}, wind {wind_m_s:.1} m/s from {from_deg:.0}°, visibility {seen_m:.0} m"
    )?;
    for (key, what) in [
        ("rain_mm_h", "mm/h of rain"),
        ("snow_mm_h", "mm/h of snow"),
        ("lightning_per_min", "flashes a minute"),
    ] {
        if number(&weather[key]) > 0.0 {
            write!(out, ", {:.1} {what}", number(&weather[key]))?;
        }
    }
    writeln!(out)
}

fn print_frame(out: &mut impl Write, facts: &Value) -> io::Result<()> {
    writeln!(out, "frame {} at {} ({})", facts["frame"], text(&facts["local"]), text(&facts["utc"]))?;
    for (name, body) in facts["bodies"].as_object().into_iter().flatten() {
        let [altitude, apparent, azimuth] =
            ["altitude_deg", "apparent_altitude_deg", "azimuth_deg"].map(|key| number(&body[key]));
        write!(out, "  {name:<9} altitude {altitude:.3}° (seen at {apparent:.3}°), azimuth {azimuth:.3}°")?;
        match body["phase"].as_str() {
            Some(phase) => {
                writeln!(out, ", {phase}, {:.0}% lit", 100.0 * number(&body["illuminated_fraction"]))?
            }
            None => writeln!(
                out,
                "{}",
                body["magnitude"].as_f64().map_or(String::new(), |v| format!(", magnitude {v:.1}"))
            )?,
        }
    }
    match ["solar_obscuration", "lunar_umbral_magnitude"].map(|key| number(&facts["eclipse"][key])) {
        [covered, _] if covered > 0.0 => {
            writeln!(out, "  eclipse   {:.1}% of the sun is covered", 100.0 * covered)?
        }
        [_, magnitude] if magnitude > -1.0 => {
            writeln!(out, "  eclipse   of the moon, umbral magnitude {magnitude:.3}")?
        }
        _ => {}
    }
    print_weather(out, &facts["weather"])?;
    let [ev100, lux] = ["ev100", "illuminance_lux"].map(|key| number(&facts["exposure"][key]));
    let decimals = (2.0 - lux.log10().floor()).max(0.0) as usize;
    writeln!(out, "  exposure  EV100 {ev100:.2} for {lux:.decimals$} lx")
}
