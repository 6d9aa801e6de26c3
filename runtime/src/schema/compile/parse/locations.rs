//! Records where each part of the descriptor is in the text, with its comments, in the order in which protoc does.

use std::{mem, prelude::rust_2024::*};

use super::Parser;
use super::comments::Gap;
use crate::schema::compile::error::{Result, quoted};
use crate::schema::compile::lexer::Token;
use crate::well_known::descriptor::source_code_info::Location;

/// What the parser records about the text.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(in crate::schema::compile) enum Recording {
    #[default]
    Nothing,
    SourceInfo,
    /// The offset of each location, and locations for the entries of maps too, in order to place an error.
    Offsets,
}

#[derive(Default)]
pub(super) struct Recorder {
    pub(super) recording: Recording,
    pub(super) locations: Vec<Location>,
    pub(super) offsets: Vec<usize>,
    gap: Gap,
    /// The comments before the declaration that is being parsed. They are attached when its `;` or `{` is reached.
    leading: Option<String>,
    detached: Vec<String>,
}

/// The index of a location, which exists only if locations are recorded.
#[derive(Clone, Copy)]
pub(super) struct LocationId(pub(super) usize);

impl<'s> Parser<'s> {
    /// Parses the part that is `steps` below the current path, and records its location from the current token on.
    #[inline]
    pub(super) fn part<T>(
        &mut self,
        steps: &[i32],
        parse: impl FnOnce(&mut Self, LocationId) -> Result<T>,
    ) -> Result<T> {
        self.part_from(self.lexer.token, steps, parse)
    }

    /// As [`part`](Self::part), for a part that began at the token `first`.
    #[inline]
    pub(super) fn part_from<T>(
        &mut self,
        first: Token<'s>,
        steps: &[i32],
        parse: impl FnOnce(&mut Self, LocationId) -> Result<T>,
    ) -> Result<T> {
        let id = self.open(steps, &first);
        self.path.extend_from_slice(steps);
        let parsed = parse(self, id)?;
        self.path.truncate(self.path.len() - steps.len());
        self.recorder.close(id, &self.lexer.previous);
        Ok(parsed)
    }

    /// Records the location of a part that has been parsed already.
    pub(super) fn mark(&mut self, steps: &[i32], first: Token<'s>, last: Token<'s>) {
        let id = self.open(steps, &first);
        self.recorder.close(id, &last);
    }

    /// Parses with the current path cut to `depth` steps, for what the descriptor holds further out than the text does.
    pub(super) fn outside<T>(&mut self, depth: usize, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let inner = self.path.split_off(depth);
        let parsed = parse(self)?;
        self.path.extend(inner);
        Ok(parsed)
    }

    fn open(&mut self, steps: &[i32], first: &Token<'_>) -> LocationId {
        let Recorder { recording, locations, offsets, .. } = &mut self.recorder;
        let id = LocationId(locations.len());
        if *recording != Recording::Nothing {
            let mut span = Vec::with_capacity(4);
            span.extend([first.line, first.column]);
            locations.push(Location { path: [&self.path, steps].concat(), span, ..Location::default() });
        }
        if *recording == Recording::Offsets {
            offsets.push(first.offset);
        }
        id
    }

    /// Moves to the first token of the file.
    pub(super) fn begin(&mut self) -> Result {
        if self.recorder.recording != Recording::SourceInfo {
            return self.lexer.advance().map(drop);
        }
        let comments = self.recorder.gap.cross(&mut self.lexer, true)?;
        (self.recorder.leading, self.recorder.detached) = (comments.leading, comments.detached);
        Ok(())
    }

    /// Moves past `symbol` if it is the token. It is one after which a declaration may start, and the comments on both
    /// sides of the declaration that it ends go to `owner`.
    pub(super) fn eat_boundary(&mut self, symbol: &str, owner: Option<LocationId>) -> Result<bool> {
        let recorder = &mut self.recorder;
        if recorder.recording != Recording::SourceInfo || !self.lexer.is(symbol) {
            return self.lexer.eat(symbol);
        }
        let comments = recorder.gap.cross(&mut self.lexer, false)?;
        let leading = mem::replace(&mut recorder.leading, comments.leading);
        match owner {
            Some(LocationId(index)) => {
                let location = &mut recorder.locations[index];
                location.leading_comments = leading.filter(|text| !text.is_empty());
                location.trailing_comments = comments.trailing.filter(|text| !text.is_empty());
                location.leading_detached_comments = mem::replace(&mut recorder.detached, comments.detached);
            }
            None if symbol == "}" => recorder.detached = comments.detached,
            None => recorder.detached.extend(comments.detached),
        }
        Ok(true)
    }

    pub(super) fn expect_boundary(&mut self, symbol: &str, owner: LocationId) -> Result {
        if self.eat_boundary(symbol, Some(owner))? { Ok(()) } else { self.lexer.expected(&quoted(symbol)) }
    }
}

impl Recorder {
    fn close(&mut self, LocationId(index): LocationId, last: &Token<'_>) {
        if let Some(Location { span, .. }) = self.locations.get_mut(index) {
            if span[0] != last.line {
                span.push(last.line);
            }
            span.push(last.end_column);
        }
    }
}
