//! The text that is being printed: its layout, and the spelling of numbers and strings.
//!
//! It is gathered as bytes, all of them ASCII or whole characters copied from a `str`.

use alloc::string::String;
use alloc::vec::Vec;

use crate::text::lexical::{Word, run_length};

/// The spelling of each byte inside quotes, padded to four bytes, and its length.
const SPELLINGS: [([u8; 4], u8); 256] = {
    let (mut table, mut index) = ([([0; 4], 0); 256], 0);
    while index < 256 {
        table[index] = match index as u8 {
            b'\n' => (*b"\\n  ", 2),
            b'\r' => (*b"\\r  ", 2),
            b'\t' => (*b"\\t  ", 2),
            byte @ (b'"' | b'\'' | b'\\') => ([b'\\', byte, 0, 0], 2),
            byte @ b' '..=b'~' => ([byte, 0, 0, 0], 1),
            byte => ([b'\\', b'0' + (byte >> 6), b'0' + (byte >> 3 & 7), b'0' + (byte & 7)], 4),
        };
        index += 1;
    }
    table
};

/// Marks the ASCII bytes that are escaped.
#[inline(always)]
fn escaped(word: Word) -> u64 {
    word.below(b' ') | word.equal(b'"') | word.equal(b'\'') | word.equal(b'\\') | word.equal(0x7f)
}

pub(super) struct Output {
    bytes: Vec<u8>,
    indent: usize,
    /// What one level adds to the indentation.
    step: usize,
    line_end: u8,
}

impl Output {
    pub(super) fn new(single_line: bool) -> Self {
        let (step, line_end) = if single_line { (0, b' ') } else { (2, b'\n') };
        Self { bytes: Vec::with_capacity(1024), indent: 0, step, line_end }
    }

    pub(super) fn finish(mut self) -> String {
        self.bytes.pop_if(|last| *last == b' ');
        String::from_utf8(self.bytes).expect("only whole characters are printed")
    }

    #[inline(always)]
    pub(super) fn put(&mut self, text: &str) {
        self.bytes.extend_from_slice(text.as_bytes());
    }

    /// Appends the first `len` of `bytes`. A copy of a fixed size needs no call.
    #[inline(always)]
    fn put_first<const N: usize>(&mut self, bytes: &[u8; N], len: usize) {
        let end = self.bytes.len() + len;
        self.bytes.extend_from_slice(bytes);
        self.bytes.truncate(end);
    }

    /// Starts a line with `text`.
    #[inline(always)]
    pub(super) fn start(&mut self, text: &str) {
        if self.indent <= 32 {
            self.put_first(&[b' '; 32], self.indent);
        } else {
            self.bytes.resize(self.bytes.len() + self.indent, b' ');
        }
        self.put(text);
    }

    /// Starts the line of a scalar.
    #[inline(always)]
    pub(super) fn label(&mut self, name: &str) {
        self.start(name);
        self.put(": ");
    }

    #[inline(always)]
    pub(super) fn end_line(&mut self) {
        self.bytes.push(self.line_end);
    }

    /// Prints a line for each of `values`, all with one label.
    #[inline(always)]
    pub(super) fn lines<T: Copy>(&mut self, name: &str, values: &[T], print: impl Fn(&mut Self, T)) {
        let (mut label, len) = ([b' '; 32], self.indent + name.len() + 2);
        let fits = len <= label.len();
        if fits {
            label[self.indent..len - 2].copy_from_slice(name.as_bytes());
            label[len - 2] = b':';
        }
        for value in values {
            if fits {
                self.put_first(&label, len)
            } else {
                self.label(name)
            }
            print(self, *value);
            self.end_line();
        }
    }

    #[inline(always)]
    pub(super) fn open(&mut self, name: &str) {
        self.start(name);
        self.bytes.extend_from_slice(&[b' ', b'{', self.line_end]);
        self.indent += self.step;
    }

    #[inline(always)]
    pub(super) fn close(&mut self) {
        self.indent -= self.step;
        self.start("}");
        self.end_line();
    }

    #[inline(always)]
    pub(super) fn bool(&mut self, value: bool) {
        self.put_first(if value { b"true " } else { b"false" }, 5 - usize::from(value));
    }

    #[inline(always)]
    pub(super) fn integer(&mut self, value: impl itoa::Integer + TryInto<u16>) {
        match value.try_into() {
            Ok(small @ ..10_000) => {
                let len = 1 + u32::from(small > 9) + u32::from(small > 99) + u32::from(small > 999);
                let digits =
                    [small / 1000, small / 100 % 10, small / 10 % 10, small % 10].map(|digit| b'0' + digit as u8);
                self.put_first(&(u32::from_le_bytes(digits) >> (32 - 8 * len)).to_le_bytes(), len as usize);
            }
            _ => self.put(itoa::Buffer::new().format(value)),
        }
    }

    /// Prints the fewest digits that read back as `value`.
    pub(super) fn double(&mut self, value: f64) {
        self.number(zmij::Buffer::new().format(value));
    }

    pub(super) fn float(&mut self, value: f32) {
        // Google's parsers read a double and narrow it. This float's shortest form, 7.038531e-26, then rounds twice,
        // to its neighbour.
        if value.abs().to_bits() == 0x15ae_43fd {
            return self.put(if value < 0.0 { "-7.0385307e-26" } else { "7.0385307e-26" });
        }
        self.number(zmij::Buffer::new().format(value));
    }

    fn number(&mut self, text: &str) {
        self.put(if text == "NaN" { "nan" } else { text.strip_suffix(".0").unwrap_or(text) });
    }

    /// Prints `text` in quotes. What is not ASCII stays as it is.
    #[inline]
    pub(super) fn string(&mut self, text: &str) {
        let mut rest = text.as_bytes();
        self.bytes.push(b'"');
        loop {
            let (plain, after) = rest.split_at(run_length(rest, 0, escaped));
            self.bytes.extend_from_slice(plain);
            let [byte, after @ ..] = after else { break };
            let (spelling, len) = &SPELLINGS[usize::from(*byte)];
            self.put_first(spelling, usize::from(*len));
            rest = after;
        }
        self.bytes.push(b'"');
    }

    /// Prints `bytes` in quotes, as ASCII.
    pub(super) fn bytes(&mut self, bytes: &[u8]) {
        const CHUNK: usize = 32;
        let plain = run_length(bytes, 0, |word| escaped(word) | word.high());
        self.bytes.reserve(bytes.len() + 2);
        self.bytes.push(b'"');
        self.bytes.extend_from_slice(&bytes[..plain]);
        // No branch depends on the data, which may be random.
        let mut spelt = [0; CHUNK * 4 + 4];
        for chunk in bytes[plain..].chunks(CHUNK) {
            let mut end = 0;
            for byte in chunk {
                let (spelling, len) = &SPELLINGS[usize::from(*byte)];
                spelt[end % (CHUNK * 4)..][..4].copy_from_slice(spelling);
                end += usize::from(*len);
            }
            self.put_first(&spelt, end);
        }
        self.bytes.push(b'"');
    }
}
