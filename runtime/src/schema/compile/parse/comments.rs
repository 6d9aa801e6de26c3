//! Divides the comments between two declarations as protoc does: one may trail the first, one may lead the second, and
//! the rest are detached.

use std::{mem, prelude::rust_2024::*};

use crate::schema::compile::error::Result;
use crate::schema::compile::lexer::{Comment, Lexer, TokenKind, is_blank};

#[derive(Default)]
pub(super) struct Comments {
    pub(super) trailing: Option<String>,
    pub(super) detached: Vec<String>,
    pub(super) leading: Option<String>,
}

/// Gathers the comments of one gap between tokens.
#[derive(Default)]
pub(super) struct Gap {
    found: Comments,
    /// Whether the next finished comment trails the token before the gap.
    can_trail: bool,
    /// Whether `text` holds a comment, and if so whether it is a run of line comments, which more lines may join.
    open: Option<bool>,
    text: Vec<u8>,
}

impl Gap {
    /// Moves `lexer` to its next token. `at_start` says that there is no token before.
    pub(super) fn cross(&mut self, lexer: &mut Lexer<'_>, at_start: bool) -> Result<Comments> {
        self.can_trail = !at_start;
        // A token that starts on this line is as near to the comments as the one before them.
        let mut shared_line = None;
        if !at_start {
            lexer.skip_blanks();
            let comment = lexer.comment()?;
            if !matches!(comment, Some(Comment::Line(_))) {
                shared_line = Some(lexer.line);
            }
            match comment {
                Some(comment) => {
                    self.add(comment, lexer);
                    self.finish();
                }
                None => _ = lexer.eat_newline(),
            }
        }
        loop {
            lexer.skip_blanks();
            if let Some(comment) = lexer.comment()? {
                self.add(comment, lexer);
            } else if lexer.eat_newline() {
                self.finish();
                self.can_trail = false;
            } else {
                break;
            }
        }
        lexer.advance()?;
        let at_end = lexer.token.kind == TokenKind::End;
        if at_end || matches!(lexer.token.text, b"}" | b"]" | b")") {
            self.finish();
        }
        if !at_end && shared_line == Some(lexer.line) && self.open.is_none() && self.found.detached.is_empty() {
            self.found.detached.extend(self.found.trailing.take());
        }
        self.found.leading = self.take();
        Ok(mem::take(&mut self.found))
    }

    fn add(&mut self, comment: Comment<'_>, lexer: &mut Lexer<'_>) {
        let is_line = matches!(comment, Comment::Line(_));
        if !is_line || self.open == Some(false) {
            self.finish();
        }
        self.open = Some(is_line);
        match comment {
            Comment::Line(text) => self.text.extend_from_slice(text),
            Comment::Block(text) => {
                let mut lines = text.split_inclusive(|&byte| byte == b'\n');
                self.text.extend_from_slice(lines.next().unwrap_or_default());
                for line in lines {
                    let line = &line[line.iter().take_while(|&&byte| is_blank(byte)).count()..];
                    self.text.extend_from_slice(line.strip_prefix(b"*").unwrap_or(line));
                }
                lexer.skip_blanks();
                lexer.eat_newline();
            }
        }
    }

    /// Files the open comment as one that does not lead the next token.
    fn finish(&mut self) {
        match self.take() {
            Some(text) if mem::take(&mut self.can_trail) => self.found.trailing = Some(text),
            text => self.found.detached.extend(text),
        }
    }

    /// The open comment. Bytes that are not UTF-8 become U+FFFD, as source info holds strings.
    fn take(&mut self) -> Option<String> {
        self.open.take()?;
        let text = str::from_utf8(&self.text).map_or_else(|_| String::from_utf8_lossy(&self.text).into(), String::from);
        self.text.clear();
        Some(text)
    }
}
