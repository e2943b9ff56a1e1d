// The normal distribution, in standard deviations.

import package::base::math::TAU;

fn normal_density(x: f32) -> f32 {
    return exp(-0.5 * x * x) * inverseSqrt(TAU);
}

// The share of it above x >= 0, good to 1e-5 (Zelen and Severo 1964).
fn normal_tail(x: f32) -> f32 {
    let t = 1.0 / (1.0 + 0.33267 * x);
    return normal_density(x) * t * (0.4361836 + t * (-0.1201676 + t * 0.937298));
}

// The share of it below x.
fn normal_share(x: f32) -> f32 {
    let share = 1.0 - normal_tail(min(abs(x), 8.0));
    return select(1.0 - share, share, x > 0.0);
}

// Its inverse, good to 0.003 (Hastings 1955).
fn normal_quantile(share: f32) -> f32 {
    let t = sqrt(-2.0 * log(max(min(share, 1.0 - share), 1e-12)));
    return sign(share - 0.5) * (t - (2.30753 + 0.27061 * t) / (1.0 + t * (0.99229 + 0.04481 * t)));
}
