// The thresholds that the survey tries, and what it finds at each.

const SURVEY_RUNGS = 28u;
const LOWEST_RUNG = -6.0;
const RUNG_STEP = 0.375;

// By layer and rung: the share of the sky that is hidden, and the extinction.
@argument var<storage, read_write> cloud_survey: array<vec2f>;
