//! The digits of small numbers, which are too common to compute each time.

const TABLES: ([u8; 4000], [u8; 1000]) = {
    let (mut bytes, mut lengths, mut number) = ([b','; 4000], [0; 1000], 0);
    while number < 1000 {
        lengths[number] = 1 + (number > 9) as u8 + (number > 99) as u8;
        let (mut rest, mut place) = (number, lengths[number] as usize);
        while place > 0 {
            place -= 1;
            bytes[number * 4 + place] = b'0' + (rest % 10) as u8;
            rest /= 10;
        }
        number += 1;
    }
    (bytes, lengths)
};

/// Four bytes for each number below 1000: its digits, and then commas.
pub(crate) const SMALL_NUMBERS: &str = match str::from_utf8(&TABLES.0) {
    Ok(text) => text,
    Err(_) => panic!("digits are ASCII"),
};

/// How many digits each has.
pub(crate) static SMALL_LENGTHS: [u8; 1000] = TABLES.1;
