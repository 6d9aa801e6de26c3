//! Validation, parsing and display of `Timestamp` and `Duration`. fixtures/data/vectors_json.txt has Google's results
//! for more.

use tagwire::well_known::{Duration, TimeError, Timestamp};

#[test]
fn the_ends_of_the_ranges_are_valid_and_nothing_past_them() {
    assert_eq!(Timestamp::MIN.to_string(), "0001-01-01T00:00:00Z");
    assert_eq!(Timestamp::MAX.to_string(), "9999-12-31T23:59:59.999999999Z");
    assert_eq!(Duration::MIN.to_string(), "-315576000000.999999999s");
    assert_eq!(Duration::MAX.to_string().parse(), Ok(Duration::MAX));
    for seconds in [i64::MIN, Timestamp::MIN.seconds - 1, Timestamp::MAX.seconds + 1] {
        assert_eq!(Timestamp { seconds, nanos: 0 }.validate(), Err(TimeError::TimestampOutOfRange));
    }
    for seconds in [i64::MIN, Duration::MIN.seconds - 1, Duration::MAX.seconds + 1] {
        assert_eq!(Duration { seconds, nanos: 0 }.validate(), Err(TimeError::DurationOutOfRange));
    }
    for (seconds, nanos) in [(0, 1_000_000_000), (0, i32::MIN), (1, -1)] {
        assert_eq!(Timestamp { seconds, nanos }.validate(), Err(TimeError::InvalidNanos));
        assert_eq!(Duration { seconds, nanos }.validate(), Err(TimeError::InvalidNanos));
    }
    assert!(Timestamp { seconds: -1, nanos: 1 }.is_valid() && !Duration { seconds: -1, nanos: 1 }.is_valid());
}

#[test]
fn every_day_of_a_whole_cycle_of_leap_years_follows_the_one_before() {
    // 1600-01-01T00:00:00Z.
    let mut time = Timestamp { seconds: -11_676_096_000, nanos: 0 };
    for year in 1600..=2000 {
        let february = if year % 4 == 0 && (year % 100 != 0 || year % 400 == 0) { 29 } else { 28 };
        for (month, days) in (1..).zip([31, february, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31]) {
            let text = |day| format!("{year}-{month:02}-{day:02}T00:00:00Z");
            for text in (1..=days).map(text) {
                assert_eq!((text.parse(), time.to_string()), (Ok(time), text));
                time.seconds += 86_400;
            }
            assert_eq!(text(days + 1).parse::<Timestamp>(), Err(TimeError::NoSuchTime));
        }
    }
}

#[test]
fn malformed_text_is_refused() {
    for text in ["", "2001-02-03 04:05:06Z", "2001-2-3T04:05:06Z", "2001-02-03T04:05:06.Z", "2001-02-03T04:05:0éZ"] {
        assert_eq!(text.parse::<Timestamp>(), Err(TimeError::MalformedTimestamp), "{text}");
    }
    assert_eq!("2001-02-03T04:05:06+24:00".parse::<Timestamp>(), Err(TimeError::NoSuchTime));
    for text in ["", "-s", "+1s", "--1s", ".5s", "1.s", "1.0000000001s", "1e3s", "1 s", "1s "] {
        assert_eq!(text.parse::<Duration>(), Err(TimeError::MalformedDuration), "{text}");
    }
}

#[test]
fn display_pads_and_never_fails() {
    assert_eq!(format!("{:>8}", Duration { seconds: 1, nanos: 10_000_000 }), "  1.010s");
    assert_eq!(Timestamp { seconds: 0, nanos: -1 }.to_string(), "invalid Timestamp { seconds: 0, nanos: -1 }");
}
