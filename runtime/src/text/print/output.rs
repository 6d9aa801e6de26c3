//! The text that is being printed: its layout, and the spelling of numbers and strings.
//!
//! Short pieces are padded to a fixed size, copied without a call, and cut back.

use alloc::string::String;

use crate::format::{SMALL_LENGTHS, SMALL_NUMBERS, Word, run_length};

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

const SPACES: &str = "                                ";

pub(super) struct Output {
    text: String,
    indent: usize,
    single_line: bool,
}

impl Output {
    pub(super) fn new(single_line: bool) -> Self {
        Self { text: String::with_capacity(1024), indent: 0, single_line }
    }

    pub(super) fn len(&self) -> usize {
        self.text.len()
    }

    pub(super) fn finish(mut self) -> String {
        if self.single_line {
            self.text.pop();
        }
        self.text
    }

    #[inline(always)]
    pub(super) fn put(&mut self, text: &str) {
        self.text.push_str(text);
    }

    /// Appends the first `len` bytes of `padded`, whose own length is known when this is compiled.
    #[inline(always)]
    fn put_first(&mut self, padded: &str, len: usize) {
        let end = self.text.len() + len;
        self.text.push_str(padded);
        self.text.truncate(end);
    }

    /// Starts a line with `text`.
    #[inline(always)]
    pub(super) fn start(&mut self, text: &str) {
        let mut indent = self.indent;
        while indent > SPACES.len() {
            self.put(SPACES);
            indent -= SPACES.len();
        }
        self.put_first(SPACES, indent);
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
        self.text.push(if self.single_line { ' ' } else { '\n' });
    }

    /// Prints a line for each of `values`, all with one label.
    #[inline(always)]
    pub(super) fn lines<T: Copy>(&mut self, name: &str, values: &[T], print: impl Fn(&mut Self, T)) {
        let (mut padded, len) = ([b' '; 32], self.indent + name.len() + 2);
        let label = (values.len() > 4 && len <= padded.len()).then(|| {
            padded[self.indent..len - 2].copy_from_slice(name.as_bytes());
            padded[len - 2] = b':';
            str::from_utf8(&padded).ok()
        });
        for value in values {
            match label.flatten() {
                Some(label) => self.put_first(&label[..32], len),
                None => self.label(name),
            }
            print(self, *value);
            self.end_line();
        }
    }

    #[inline(always)]
    pub(super) fn open(&mut self, name: &str) {
        self.start(name);
        self.put(if self.single_line { " { " } else { " {\n" });
        self.indent += if self.single_line { 0 } else { 2 };
    }

    #[inline(always)]
    pub(super) fn close(&mut self) {
        self.indent = self.indent.saturating_sub(2);
        self.start(if self.single_line { "} " } else { "}\n" });
    }

    #[inline(always)]
    pub(super) fn bool(&mut self, value: bool) {
        self.put_first(if value { "true " } else { "false" }, 5 - usize::from(value));
    }

    #[inline(always)]
    pub(super) fn integer(&mut self, value: impl itoa::Integer + TryInto<usize>) {
        match value.try_into() {
            Ok(small @ ..1000) => self.put_first(&SMALL_NUMBERS[small * 4..small * 4 + 4], SMALL_LENGTHS[small].into()),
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
        let mut rest = text;
        self.text.push('"');
        loop {
            let (plain, after) = rest.split_at(run_length(rest.as_bytes(), 0, escaped));
            self.put(plain);
            let Some(&byte) = after.as_bytes().first() else { break };
            let (spelling, len) = &SPELLINGS[usize::from(byte)];
            self.text.extend(spelling[..usize::from(*len)].iter().map(|&byte| char::from(byte)));
            rest = &after[1..];
        }
        self.text.push('"');
    }

    /// Prints `bytes` in quotes, as ASCII.
    pub(super) fn bytes(&mut self, bytes: &[u8]) {
        const CHUNK: usize = 64;
        let (plain, rest) = bytes.split_at(run_length(bytes, 0, |word| escaped(word) | word.high()));
        self.text.reserve(bytes.len() + 2);
        self.text.push('"');
        self.put_ascii(plain);
        // No branch depends on the data, which may be random.
        let mut spelt = [0; CHUNK * 4 + 4];
        for chunk in rest.chunks(CHUNK) {
            let mut end = 0;
            for byte in chunk {
                let (spelling, len) = &SPELLINGS[usize::from(*byte)];
                spelt[end % (CHUNK * 4)..][..4].copy_from_slice(spelling);
                end += usize::from(*len);
            }
            self.put_ascii(&spelt[..end]);
        }
        self.text.push('"');
    }

    #[inline]
    fn put_ascii(&mut self, ascii: &[u8]) {
        self.put(simdutf8::basic::from_utf8(ascii).expect("what is not ASCII has been escaped"));
    }
}
