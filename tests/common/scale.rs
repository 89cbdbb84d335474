//! How many cases the property tests run.

/// The factor in `WARPBLAS_CASES`.
pub fn scale() -> f64 {
    let Ok(text) = std::env::var("WARPBLAS_CASES") else { return 1.0 };
    let scale = text.parse().ok().filter(|&scale| scale > 0.0);
    scale.expect("WARPBLAS_CASES must be a positive factor, such as 0.1 or 10")
}
