//! Facts about a frame, as JSON.

use std::io::{self, Write};
use std::sync::Mutex;

use chrono::{DateTime, NaiveDate, SecondsFormat, Utc};
use glam::{DMat3, DVec3};
use serde_json::{Value, json};

use super::stamp::{self, Stamp};
use crate::astro::events::{Almanac, EVENTS};
use crate::astro::planets::PLANETS;
use crate::astro::{self, Body, Site};
use crate::frame::{Frame, TimeSample};
use crate::render::{Lamp, Picture};
use crate::scene::{CloudLayer, Scene, Zone, local_day};

/// The events of the day that was last asked for, which most frames share with the one before.
#[derive(Default)]
pub struct Almanacs(Mutex<Option<(LocalDay, Value)>>);

type LocalDay = (NaiveDate, Zone, Site);

impl Almanacs {
    fn events(&self, scene: &Scene, day: NaiveDate) -> Value {
        let (key, last) = ((day, scene.timezone.clone(), scene.site), || {
            self.0.lock().expect("nothing panics under this lock")
        });
        if let Some((_, events)) = last().as_ref().filter(|(known, _)| *known == key) {
            return events.clone();
        }
        let almanac = Almanac::new(local_day(day, &scene.timezone), &scene.site);
        let times = |event| almanac.times(event).into_iter().map(|time| local_text(scene, time)).collect();
        let events =
            Value::Object(EVENTS.iter().map(|event| (event.name.to_owned(), times(event))).collect());
        *last() = Some((key, events.clone()));
        events
    }
}

fn local_text(scene: &Scene, time: DateTime<Utc>) -> String {
    // RFC 3339 has no seconds in an offset, which local mean times before the zones do have.
    let offset_s = scene.timezone.local(time).offset().local_minus_utc();
    let offset = chrono::FixedOffset::east_opt(offset_s / 60 * 60).expect("zones lie within a day of UTC");
    time.with_timezone(&offset).to_rfc3339_opts(SecondsFormat::AutoSi, false)
}

fn body_facts(body: &Body, sample: &TimeSample) -> Value {
    let apparent = sample.altitudes.apparent(body.direction);
    json!({
        "altitude_deg": body.altitude_deg(),
        "azimuth_deg": astro::azimuth_deg(body.direction),
        "apparent_altitude_deg": astro::altitude_rad(apparent).to_degrees(),
        "angular_diameter_deg": 2.0 * body.angular_radius_rad().to_degrees(),
        "pixel": sample.view.pixel_of(apparent).map(|pixel| pixel.to_array()),
    })
}

fn weather_facts(scene: &Scene) -> Value {
    let layers = &scene.clouds.layers;
    let layer_facts = |layer: &CloudLayer| {
        json!({
            "kind": layer.kind.word(),
            "cover": layer.cover,
            "base_m": layer.base_m,
            "top_m": layer.top_m,
            "optical_depth": layer.optical_depth,
        })
    };
    let rates = scene.media.rainfall.on_ground();
    json!({
        "cloud_cover": 1.0 - layers.iter().map(|layer| 1.0 - layer.cover).product::<f64>(),
        "wind_speed_m_s": scene.wind.speed_m_s,
        "wind_from_deg": scene.wind.from_deg.rem_euclid(360.0),
        "visibility_m": scene.visibility_m(),
        "rain_mm_h": rates.rain_mm_h,
        "snow_mm_h": rates.snow_mm_h,
        "lightning_per_min": scene.lightning.per_min,
        "clouds": layers.iter().map(layer_facts).collect::<Value>(),
    })
}

/// What is known of a frame without rendering it.
pub fn describe(frame: &Frame, almanacs: &Almanacs) -> Value {
    let (scene, sample) = (&*frame.scene, &frame.samples[0]);
    let mut moon = body_facts(&sample.heavens.moon, sample);
    moon["phase"] = sample.heavens.moon_phase_name().into();
    moon["illuminated_fraction"] = sample.heavens.moon_illuminated_fraction().into();
    let [longitude_deg, latitude_deg] = sample.heavens.libration_deg();
    moon["libration_longitude_deg"] = longitude_deg.into();
    moon["libration_latitude_deg"] = latitude_deg.into();
    let mut bodies = json!({ "sun": body_facts(&sample.heavens.sun, sample), "moon": moon });
    for (index, kind) in PLANETS.iter().enumerate() {
        let planet = sample.planets.get(index).copied().unwrap_or_else(|| sample.heavens.planet(kind));
        bodies[kind.name] = body_facts(&planet.body, sample);
        bodies[kind.name]["magnitude"] = planet.magnitude.into();
    }
    json!({
        "frame": frame.number,
        "utc": sample.utc.to_rfc3339_opts(SecondsFormat::AutoSi, true),
        "local": local_text(scene, sample.utc),
        "timezone": scene.timezone.name(),
        "bodies": bodies,
        "eclipse": {
            "solar_obscuration": sample.lighting.eclipse.map_or(0.0, |eclipse| eclipse.obscuration()),
            "lunar_umbral_magnitude": sample.heavens.earth_shadow.umbral_magnitude(),
        },
        "events": almanacs.events(scene, scene.timezone.local(sample.utc).date_naive()),
        "weather": weather_facts(scene),
        "exposure": { "ev100": frame.exposure.ev100, "illuminance_lux": frame.exposure.illuminance_lux, "luminance_cd_m2": frame.exposure.luminance_cd_m2 },
    })
}

fn lamp_facts(lamp: &Lamp, conversion: DMat3) -> Value {
    json!({
        "direction_enu": lamp.direction.to_array(),
        "illuminance_rgb_lux": (conversion * lamp.illuminance_rgb_lux).max(DVec3::ZERO).to_array(),
        "angular_diameter_deg": lamp.angular_diameter_deg,
    })
}

/// Writes `facts` with what the render adds to them.
pub(super) fn write(
    mut sink: impl Write,
    mut facts: Value,
    frame: &Frame,
    picture: &Picture,
    adapter: &str,
    stamp: &Stamp,
) -> io::Result<()> {
    let space = frame.scene.output.color_space;
    let conversion = space.primaries().conversion();
    facts["color_space"] = space.word().into();
    facts["light"] = json!(picture.light.map(|light| json!({
        "direct_normal_lux": light.direct_normal_lux(),
        "diffuse_horizontal_lux": light.diffuse_horizontal_lux,
        "zenith_rgb": (conversion * light.zenith_rgb).to_array(),
        "horizon_rgb": (conversion * light.horizon_rgb).to_array(),
        "sun": lamp_facts(&light.sun, conversion),
        "moon": lamp_facts(&light.moon, conversion),
    })));
    let view = &frame.samples[0].view;
    let (focal, centre) = (view.lens.focal_px, view.lens.centre_px - 0.5);
    let model = view.projection.lens_model();
    let intrinsics = json!({
        "model": model.word(),
        "fx": focal.x,
        "fy": focal.y,
        "cx": centre.x,
        "cy": centre.y,
        "distortion": view.lens.distortion.listed(model),
    });
    facts["camera"] = json!({
        "projection": view.projection.word(),
        "size_px": view.size.to_array(),
        "intrinsics": (!view.wraps()).then_some(intrinsics),
        "right_enu": view.axes.x_axis.to_array(),
        "forward_enu": view.axes.y_axis.to_array(),
        "up_enu": view.axes.z_axis.to_array(),
    });
    facts["adapter"] = adapter.into();
    facts[stamp::KEY] = stamp.unsealed();
    serde_json::to_writer_pretty(&mut sink, &facts)?;
    writeln!(sink)
}

impl Stamp {
    /// None if another program made the file, or it cannot be read.
    pub fn of_json(path: &std::path::Path) -> Option<Self> {
        let facts: Value = serde_json::from_slice(&std::fs::read(path).ok()?).ok()?;
        serde_json::from_value(facts.get(stamp::KEY)?.clone()).ok()
    }
}
