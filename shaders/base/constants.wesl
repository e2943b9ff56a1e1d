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
