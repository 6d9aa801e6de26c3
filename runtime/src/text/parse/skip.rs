//! Passing over a field that is reserved or unknown. Its grammar and its depth are checked all the same.

use alloc::vec::Vec;

use super::scanner::Scanner;
use crate::reflect::ReflectError;

impl Scanner<'_> {
    /// Takes all of a field that follows its name.
    pub(super) fn skip_field(&mut self, buffer: &mut Vec<u8>) -> Result<(), ReflectError> {
        let colon = self.eat(b':');
        if !self.eat(b'[') {
            self.skip_value(colon, buffer)?;
        } else if !self.eat(b']') {
            self.skip_value(colon, buffer)?;
            while self.list_goes_on()? {
                self.skip_value(colon, buffer)?;
            }
        }
        self.eat_separator();
        Ok(())
    }

    fn skip_value(&mut self, colon: bool, buffer: &mut Vec<u8>) -> Result<(), ReflectError> {
        match self.peek() {
            Some(b'{' | b'<') => self.skip_message(buffer),
            _ if !colon => Err(self.expected("`:` or `{`")),
            Some(b'"' | b'\'') => self.literals(buffer).map(drop),
            _ => self.skip_plain_value(),
        }
    }

    fn skip_message(&mut self, buffer: &mut Vec<u8>) -> Result<(), ReflectError> {
        let close = self.open()?;
        while !self.eat_close(close) {
            if self.peek() == Some(b'[') {
                self.bracketed_name()?;
            } else {
                let name = self.field_name(Some(close))?;
                self.advance(name.len());
            }
            self.skip_field(buffer)?;
        }
        Ok(())
    }
}
