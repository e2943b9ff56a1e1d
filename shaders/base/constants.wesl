// Constants that the host shares with the shaders. It reads them from here.

// The Earth's mean radius, and where its air ends above the ground.
const EARTH_RADIUS_M = 6371000.0;
const AIR_TOP_M = 120000.0;
const GRAVITY_M_S2 = 9.81;
const SUN_RADIUS_RAD = 0.00465;
// The mean cosine of scattering by the droplets of cloud and fog.
const DROPLET_ASYMMETRY = 0.86;

// Of cloud, in a scene.
const MOST_LAYERS = 4u;
const MOST_PLACED_CLOUDS = 100u;
// A layer with more cover than this has no gap for the sun.
const CLOSED_COVER = 0.95;
// Of the wind's waves: tiles of ever shorter ones.
const CASCADES = 5u;
// These keep the height that their spectrum gives them, in gusts and on crests too.
const LONG_CASCADES = 2u;
// No cascade has this many waves to a tile.
const MOST_WAVES = 64u;
// In the tables of a phase function, and of refraction by altitude.
const PHASE_NODES = 256u;
const BEND_NODES = 256u;
// In the table of the moon's shadow.
const ECLIPSE_NODES = 512u;

// Of each linear Rec. 709 primary.
const RED_LUMINANCE = 0.212639;
const GREEN_LUMINANCE = 0.715169;
const BLUE_LUMINANCE = 0.072192;

// Extinction per metre at 1 mm/h, and the power of the rate that it grows by. Light that is only diffracted turns too
// little to count. Rain's is that of Marshall and Palmer's drops (1948); snow's is after Stoelinga and Warner (1999).
const RAIN_EXTINCTION_PER_M = 0.0001825;
const RAIN_EXPONENT = 0.63;
const SNOW_EXTINCTION_PER_M = 0.003;
const SNOW_EXPONENT = 0.78;
// The mean cosines of the rest of their scattering.
const RAIN_ASYMMETRY = 0.77;
const SNOW_ASYMMETRY = 0.6;
// Raindrops grow rarer by a factor of e for each 1/4.1 mm of diameter at 1 mm/h, and that width grows by this power.
const DROPS_SLOPE_PER_MM = 4.1;
const DROPS_EXPONENT = 0.21;
// In the table of rain's phase function, evenly spaced in angle.
const RAIN_PHASE_CELLS = 1440u;
const MOST_SHOWERS = 16u;
// Cloud with less than the first optical depth sheds nothing. From less than the second, it does not reach the ground.
const LEAST_SHEDDING_DEPTH = 1.5;
const SOAKING_DEPTH = 12.0;
// Nor does a cloud shed that has less than this share of the thickest one's depth, and less than this depth.
const SHEDDING_SHARE = 0.4;
const AMPLE_DEPTH = 25.0;
// Rain starts this share of the way up into a cloud, or this far if that is less.
const INTO_CLOUD_SHARE = 0.3;
const MOST_INTO_CLOUD_M = 500.0;

// Of lightning, in one exposure of the film.
const MOST_FLASHES = 4u;
// Seeded flashes are counted within this distance of the origin.
const FLASH_REACH_M = 15000.0;

// Of snowy land, with what stands out of it.
const SNOWY_ALBEDO = 0.8;

// In the tables of phase functions by wavelength.
const SPECTRAL_PHASE_NODES = 512u;

// Across an aurora: the deviation of a curtain and of an arc, and that of the glow around them, with its strength.
const CURTAIN_WIDTH_M = 2600.0;
const ARC_WIDTH_M = 9000.0;
const AURORA_GLOW_WIDTH_M = 55000.0;
const AURORA_GLOW_SHARE = 0.035;
