//! How a number is written, in the window and in a terminal alike.

/// `61204` as "61,204". Four digits read well enough without a comma.
pub fn grouped(number: usize) -> String {
    let digits = number.to_string();
    let mut text = String::new();
    for (position, digit) in digits.chars().enumerate() {
        if position > 0 && digits.len() > 4 && (digits.len() - position).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// "1 node", "2 nodes", "2 boxes".
pub fn counted(number: usize, noun: &str) -> String {
    let ending = match number {
        1 => "",
        _ if noun.ends_with('x') || noun.ends_with("ch") => "es",
        _ => "s",
    };
    format!("{} {noun}{ending}", grouped(number))
}

/// A count in at most four characters, for a narrow column.
pub fn brief(number: usize) -> String {
    match number {
        0..1_000 => number.to_string(),
        1_000..9_950 => format!("{:.1}k", number as f64 / 1e3),
        9_950..999_500 => format!("{:.0}k", number as f64 / 1e3),
        _ => format!("{:.1}M", number as f64 / 1e6),
    }
}

/// How often something runs for each entry to its compilation, to about three digits.
pub fn frequency(times: f64) -> String {
    match times {
        0.0 => "0".to_owned(),
        ..0.0005 => format!("{times:.0e}"),
        ..0.9995 => format!("{times:.3}"),
        ..99.95 => format!("{times:.1}"),
        ..999_999.5 => format!("{times:.0}"),
        _ => format!("{times:.1e}"),
    }
}

/// The same for a box or a legend, which have less room: `×12`.
pub fn times(frequency: f64) -> String {
    match frequency {
        0.0 => "×0".to_owned(),
        ..0.01 | 1e6.. => format!("×{frequency:.0e}"),
        10.0.. => format!("×{frequency:.0}"),
        _ => format!("×{}", (frequency * 100.0).round() / 100.0),
    }
}

/// The distance between an axis's ticks: 1, 2 or 5 times a power of ten, and no less than `least`.
pub fn round_step(least: f64) -> f64 {
    let power = 10_f64.powf(least.log10().floor());
    [1.0, 2.0, 5.0].into_iter().map(|it| it * power).find(|&it| it >= least).unwrap_or(10.0 * power)
}

/// A share from 0 to 1 as `26%`, with a decimal below one per cent.
pub fn percent(share: f64) -> String {
    match share * 100.0 {
        0.0 => "0%".to_owned(),
        ..0.05 => "<0.1%".to_owned(),
        small @ ..0.95 => format!("{small:.1}%"),
        large => format!("{large:.0}%"),
    }
}

/// `745 B`, `14 kB`, `6.5 MB`.
pub fn bytes(count: u64) -> String {
    match count {
        0..1_000 => format!("{count} B"),
        1_000..9_950 => format!("{:.1} kB", count as f64 / 1e3),
        9_950..999_500 => format!("{:.0} kB", count as f64 / 1e3),
        _ => format!("{:.1} MB", count as f64 / 1e6),
    }
}

/// `40 ms`, `2.4 s`, `15 s`.
pub fn duration(seconds: f64) -> String {
    match seconds {
        ..0.9995 => format!("{:.0} ms", (seconds * 1e3).ceil()),
        ..9.95 => format!("{seconds:.1} s"),
        _ => format!("{seconds:.0} s"),
    }
}

/// "once", "twice", "15 times".
pub(crate) fn how_often(count: usize) -> String {
    match count {
        1 => "once".to_owned(),
        2 => "twice".to_owned(),
        _ => counted(count, "time"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_read_as_english() {
        let counts = [0, 1, 1575, 61_204, 1_000_000].map(|number| counted(number, "box"));
        assert_eq!(counts, ["0 boxes", "1 box", "1575 boxes", "61,204 boxes", "1,000,000 boxes"]);
    }

    #[test]
    fn shares_sizes_and_times_are_short() {
        assert_eq!(
            [0.0, 0.0001, 0.004, 0.0096, 0.26].map(percent),
            ["0%", "<0.1%", "0.4%", "1%", "26%"]
        );
        assert_eq!(
            [745, 1_271, 14_414, 6_500_000].map(bytes),
            ["745 B", "1.3 kB", "14 kB", "6.5 MB"]
        );
        assert_eq!([0.0002, 0.04, 2.44, 15.2].map(duration), ["1 ms", "40 ms", "2.4 s", "15 s"]);
    }

    #[test]
    fn a_frequency_is_short_at_any_size() {
        let written = [0.0, 0.00002, 0.25, 0.9999, 12.34, 400.2, 2_540_000.0].map(frequency);
        assert_eq!(written, ["0", "2e-5", "0.250", "1.0", "12.3", "400", "2.5e6"]);
    }
}
