//! Sizes, durations and shares as options spell them.

use std::str::FromStr;
use std::time::Duration;

use crate::text::quote;
use crate::{Error, Result};

/// A number times the factor of its unit, if it has one of `units`.
fn quantity(text: &str, units: &[(&str, f64)]) -> Option<f64> {
    let text = text.trim();
    let unit = text.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
    let number: f64 = text[..text.len() - unit.len()].parse().ok()?;
    let named = |(names, _): &&(&str, f64)| {
        (names.split(' ')).any(|name| name.eq_ignore_ascii_case(unit.trim_start()))
    };
    Some(number * units.iter().find(named)?.1)
}

fn expected(what: &str, text: &str) -> Error {
    Error::usage(format!("expected {what}, not {}", quote(text)))
}

/// `2G`, `512M`, `1.5GiB`, in powers of 1,024. A bare number is bytes.
pub fn parse_size(text: &str) -> Result<u64> {
    let units = [" b", "k kb kib", "m mb mib", "g gb gib", "t tb tib"];
    let units: Vec<_> = (0..)
        .zip(units)
        .map(|(power, names)| (names, 1024f64.powi(power)))
        .collect();
    let bytes = quantity(text, &units).filter(|&bytes| bytes >= 1.0);
    bytes
        .map(|bytes| bytes as u64)
        .ok_or_else(|| expected("a size such as `2G` or `512M`", text))
}

/// `10ms`, `2s`, `1.5m`, `1h`. A bare number is seconds.
pub fn parse_duration(text: &str) -> Result<Duration> {
    let units = [
        ("us µs", 1e-6),
        ("ms", 1e-3),
        (" s sec", 1.0),
        ("m min", 60.0),
        ("h", 3600.0),
        ("d", 86400.0),
    ];
    // A century stands for anything longer, so that a deadline can be added to the clock.
    quantity(text, &units)
        .map(|seconds| Duration::from_secs_f64(seconds.min(3.2e9)))
        .ok_or_else(|| expected("a duration such as `10ms` or `2s`", text))
}

/// `1.2 GiB`, `35 MiB`.
pub(crate) fn show_size(bytes: u64) -> String {
    let power = (bytes.max(1).ilog2() / 10).min(4);
    let size = bytes as f64 / 1024f64.powi(power as i32);
    let unit = ["B", "KiB", "MiB", "GiB", "TiB"][power as usize];
    format!("{size:.*} {unit}", usize::from(power > 0 && size < 10.0))
}

/// Share `index` (from 1) of `count`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Shard {
    pub(crate) index: u32,
    pub(crate) count: u32,
}

impl Shard {
    /// Whether item number `item`, from 0, is in this share.
    pub(crate) fn has(self, item: u64) -> bool {
        item % u64::from(self.count) + 1 == u64::from(self.index)
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let read = || {
            let (index, count) = text.split_once('/')?;
            let (index, count) = (index.trim().parse().ok()?, count.trim().parse().ok()?);
            (1..=count)
                .contains(&index)
                .then_some(Self { index, count })
        };
        read().ok_or_else(|| expected("a share I/N with I from 1 to N, such as `2/8`", text))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quantities_take_their_units() {
        assert_eq!(parse_size("1.5G"), Ok(3 << 29));
        assert_eq!(parse_size("512 mib"), Ok(512 << 20));
        assert_eq!(parse_duration("10ms"), Ok(Duration::from_millis(10)));
        assert_eq!(parse_duration("2"), Ok(Duration::from_secs(2)));
        for bad in ["", "G", "-1", "1e9", "2 lots", "1..2"] {
            assert!(
                parse_size(bad).is_err() && parse_duration(bad).is_err(),
                "{bad}"
            );
        }
        assert!("0/2".parse::<Shard>().is_err() && "3/2".parse::<Shard>().is_err());
    }
}
