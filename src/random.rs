//! Numbers that look random, and are the same on every run and machine.

use xxhash_rust::xxh3::xxh3_64_with_seed;

/// From 0 to 1, and unrelated for each seed and index.
pub fn random_share(seed: u64, index: u32) -> f64 {
    xxh3_64_with_seed(&index.to_le_bytes(), seed) as f64 / u64::MAX as f64
}
