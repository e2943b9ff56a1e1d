//! An assertion that the tests inside the crate use too.

#[track_caller]
pub fn assert_near(found: f64, wanted: f64, share: f64) {
    assert!((found / wanted - 1.0).abs() <= share, "{found} is not within {share} of {wanted}");
}
