// The small tables of the sky beyond the air. They share one buffer, as a kernel may have only a few.

import package::base::constants::BEND_NODES;

const ZODIACAL_LONGITUDES = 96u;
const ZODIACAL_LATITUDES = 64u;
const ZODIACAL_NODES = ZODIACAL_LONGITUDES * ZODIACAL_LATITUDES;

struct CelestialTables {
    // A ray's whole bend: by its apparent altitude from the camera, as `AltitudeMap` has it; and by its true one.
    bends_rad: array<vec2f, BEND_NODES>,
    // The logarithm of the zodiacal light's luminance, by the roots of longitude from the sun and of latitude.
    zodiacal: array<f32, ZODIACAL_NODES>,
}

var<storage> celestial_tables: CelestialTables;
