// The normal distribution, in standard deviations.

// For x >= 0: the share of it below x, and its density there.
fn normal_at(x: f32) -> vec2f {
    let density = 0.3989423 * exp(-0.5 * x * x);
    // Zelen and Severo's tail, good to 1e-5.
    let t = 1.0 / (1.0 + 0.33267 * x);
    return vec2f(1.0 - density * t * (0.4361836 + t * (-0.1201676 + t * 0.937298)), density);
}

fn normal_share(x: f32) -> f32 {
    let share = normal_at(min(abs(x), 8.0)).x;
    return select(1.0 - share, share, x > 0.0);
}

// Its inverse, good to 0.003 (Hastings 1955).
fn normal_quantile(share: f32) -> f32 {
    let t = sqrt(-2.0 * log(max(min(share, 1.0 - share), 1e-12)));
    return sign(share - 0.5) * (t - (2.30753 + 0.27061 * t) / (1.0 + t * (0.99229 + 0.04481 * t)));
}
