//! Reads the value of an option that is a message in braces.
//!
//! The grammar is the text format's, but the tokens and comments are those of the .proto language, and the types belong
//! to files that are still being linked, so there is no pool that the `text` module could work with.

use std::{format, prelude::rust_2024::*};

use super::setter::{MAX_DEPTH, Setter};
use super::tree::{Encoder, OptionMessage, OptionValue};
use crate::schema::compile::error::{Result, quoted};
use crate::schema::compile::lexer::{Lexer, TokenKind};
use crate::schema::compile::literal;
use crate::schema::compile::parse::option::Constant;
use crate::schema::compile::symbols::{FieldId, MessageId, SymbolId, SymbolKind, Symbols};
use crate::well_known::descriptor::field_descriptor_proto::Type;

pub(super) struct Aggregate<'o, 'l, 'a> {
    setter: Setter<'o, 'l, 'a>,
    symbols: &'o Symbols<'a>,
    lexer: Lexer<'o>,
    depth: usize,
}

impl<'o, 'l, 'a> Aggregate<'o, 'l, 'a> {
    /// Reads the message whose opening brace is at `offset`, and which is `depth` messages below the options.
    pub(super) fn parse(
        setter: Setter<'o, 'l, 'a>,
        id: MessageId,
        offset: usize,
        depth: usize,
    ) -> Result<OptionMessage> {
        let lexer = Lexer::resume(setter.source, offset)?;
        let mut this = Self { setter, symbols: setter.linker.symbols, lexer, depth: depth - 1 };
        this.whole_message(id)
    }

    /// Reads a message that must have all its required fields.
    fn whole_message(&mut self, id: MessageId) -> Result<OptionMessage> {
        let offset = self.lexer.token.offset;
        let message = self.message(id)?;
        self.setter.check_required(&message, offset)?;
        Ok(message)
    }

    fn message(&mut self, id: MessageId) -> Result<OptionMessage> {
        let mut message = OptionMessage::new(id);
        self.fields(|this| this.field(&mut message))?;
        if self.symbols[id].is_map_entry {
            message.complete_entry(self.symbols);
        }
        Ok(message)
    }

    /// Reads `{ fields }` or `< fields >`.
    fn fields(&mut self, mut field: impl FnMut(&mut Self) -> Result) -> Result {
        self.descend()?;
        let close = if self.lexer.eat("<")? { ">" } else { self.lexer.expect("{").map(|()| "}")? };
        while !self.lexer.eat(close)? {
            field(self)?;
            _ = self.lexer.eat(";")? || self.lexer.eat(",")?;
        }
        self.depth -= 1;
        Ok(())
    }

    fn descend(&mut self) -> Result {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            fail!(Limit, self.lexer.token.offset, "this option is nested more than {MAX_DEPTH} deep");
        }
        Ok(())
    }

    /// Reads the rest of `[a, b]`, after the opening bracket.
    fn list(&mut self, mut item: impl FnMut(&mut Self) -> Result) -> Result {
        let mut is_first = true;
        while !self.lexer.eat("]")? {
            if !std::mem::take(&mut is_first) {
                self.lexer.expect(",")?;
            }
            item(self)?;
        }
        Ok(())
    }

    fn field(&mut self, message: &mut OptionMessage) -> Result {
        let (symbols, offset) = (self.symbols, self.lexer.token.offset);
        refuse_if!(
            self.lexer.is("#"),
            offset,
            "a comment in a .proto file starts with `//`, even in the value of an option"
        );
        let id = if self.lexer.eat("[")? {
            let name = self.lexer.dotted_name("the name of an extension", false)?;
            if self.lexer.is("/") && symbols.full_name(symbols[message.id].symbol) == "google.protobuf.Any" {
                return self.expanded_any(message, &name, offset);
            }
            self.lexer.expect("]")?;
            self.setter.admit(message.id, self.extension(message.id, &name, offset)?, &name, offset)?
        } else {
            let name = self.lexer.word("a field name")?;
            let field = symbols.field_named(message.id, name).or_else(|| self.group_named(message.id, name));
            if field.is_none()
                && symbols[message.id].reserved_names.binary_search_by(|it| it.as_str().cmp(name)).is_ok()
            {
                return self.skip_value();
            }
            self.setter.admit(message.id, field.map(|field| symbols[field].symbol), name, offset)?
        };
        let field = &symbols[id];
        let name = |id: FieldId| quoted(symbols[symbols[id].symbol].name);
        refuse_if!(!field.is_repeated && message.has(symbols, id), offset, "{} is set already", name(id));
        if let Some(other) = message.member_beside(field) {
            fail!(Invalid, offset, "{} and {} are in one oneof, so only one can be set", name(other), name(id));
        }
        if !self.lexer.eat(":")? && field.message().is_none() {
            return self.lexer.expected("`:`");
        }
        let mut item = |this: &mut Self| {
            let value = match field.message() {
                Some(child) => OptionValue::Message(this.message(child)?),
                None => this.scalar(id)?,
            };
            this.setter.check_use(id, Some(&value), offset)?;
            if field.is_repeated || field.has_presence || !value.is_zero() {
                message.values(symbols, id).push(value);
            }
            Ok(())
        };
        if field.is_repeated && self.lexer.eat("[")? { self.list(item) } else { item(self) }
    }

    /// The group that has a message of this name, declared beside it.
    fn group_named(&self, message: MessageId, name: &str) -> Option<FieldId> {
        let id = self.symbols.field_named(message, &name.to_ascii_lowercase())?;
        let group = self.symbols[id].message().filter(|_| self.symbols[id].field_type == Type::Group)?;
        (self.symbols.child(self.symbols[message].symbol, name) == Some(self.symbols[group].symbol)).then_some(id)
    }

    /// What `[name]` means in `message`. An item of a MessageSet may go by the name of its type.
    fn extension(&self, message: MessageId, name: &str, offset: usize) -> Result<Option<SymbolId>> {
        let symbols = self.symbols;
        let scope = symbols.scope_of(symbols[message].symbol);
        let symbol = self.setter.linker.look_up(scope, name, |_| true, || offset.into())?;
        Ok(match symbols[symbol].kind {
            SymbolKind::Message(item) if symbols[message].is_message_set => {
                symbols.message_set_items.get(&(message, item)).copied()
            }
            _ => Some(symbol),
        })
    }

    /// Reads the rest of `[domain/type] { fields }`, from the slash on.
    fn expanded_any(&mut self, any: &mut OptionMessage, domain: &str, offset: usize) -> Result {
        let symbols = self.symbols;
        self.lexer.advance()?;
        let name = self.lexer.dotted_name("the full name of a message", false)?;
        self.lexer.expect("]")?;
        self.lexer.eat(":")?;
        let is_known = matches!(domain, "type.googleapis.com" | "type.googleprod.com");
        refuse_if!(!is_known, offset, "a type URL in an option must start with `type.googleapis.com/`");
        let symbol = self.setter.linker.look_up(self.setter.scope, &format!(".{name}"), |_| true, || offset.into())?;
        let SymbolKind::Message(id) = symbols[symbol].kind else {
            fail!(Invalid, offset, "{} is not a message", quoted(name));
        };
        // To the options this message is only bytes, so the `targets` of its fields do not apply.
        let target = self.setter.target.take();
        let value = Encoder::encode(symbols, &self.whole_message(id)?, false).bytes;
        self.setter.target = target;
        for (field, bytes) in [("type_url", format!("{domain}/{name}").into_bytes()), ("value", value)] {
            let symbol = symbols.field_named(any.id, field).map(|field| symbols[field].symbol);
            let field = self.setter.admit(any.id, symbol, field, offset)?;
            refuse_if!(any.has(symbols, field), offset, "this `Any` holds a message already");
            any.values(symbols, field).push(OptionValue::Bytes(bytes));
        }
        Ok(())
    }

    /// The text format has more spellings than an option by itself. They are turned into those of an option here.
    fn scalar(&mut self, id: FieldId) -> Result<OptionValue> {
        let (field, offset) = (&self.symbols[id], self.lexer.token.offset);
        if self.lexer.token.kind == TokenKind::String {
            return self.setter.scalar(id, Constant::Bytes(self.lexer.bytes("a string")?), offset);
        }
        if let Some(enumeration) = field.enumeration().filter(|_| self.lexer.token.kind != TokenKind::Word) {
            let number = self.lexer.signed("an enum value", i32::MAX.into())? as i32;
            let is_held =
                !self.symbols[enumeration].is_closed || self.symbols.enum_numbers.contains_key(&(enumeration, number));
            let bits = self.setter.enum_value(enumeration, is_held.then_some(number), &number.to_string(), offset)?;
            return Ok(OptionValue::Number(bits));
        }
        let constant = match (field.field_type, self.lexer.token.kind) {
            (Type::Float | Type::Double, _) => Constant::Float(self.float()?),
            (Type::Bool, TokenKind::Integer) => {
                Constant::Word(["false", "true"][self.lexer.unsigned("a bool", 1)? as usize])
            }
            (Type::Bool, _) => Constant::Word(match self.lexer.word("`true` or `false`")? {
                "True" | "t" => "true",
                "False" | "f" => "false",
                other => other,
            }),
            (_, TokenKind::Word) => Constant::Word(self.lexer.advance()?.ascii()),
            _ if self.lexer.is("-") => Constant::Negative(self.lexer.signed("a value", i64::MAX)?),
            _ => Constant::Unsigned(self.lexer.unsigned("a value", u64::MAX)?),
        };
        self.setter.scalar(id, constant, offset)
    }

    fn float(&mut self) -> Result<f64> {
        let negative = self.lexer.eat("-")?;
        let value = match self.lexer.token.kind {
            // Rust and the text format both read `inf`, `infinity` and `nan` in any case, and no other word.
            TokenKind::Word | TokenKind::Integer | TokenKind::Float => literal::decimal(self.lexer.token.ascii()),
            _ => None,
        };
        let Some(value) = value else { return self.lexer.expected("a decimal number") };
        self.lexer.advance()?;
        Ok(if negative { -value } else { value })
    }

    /// Skips what follows the name of a reserved field.
    fn skip_value(&mut self) -> Result {
        if !self.lexer.eat(":")? || self.lexer.is("{") || self.lexer.is("<") {
            return self.skip_message();
        }
        self.skip_item()
    }

    fn skip_message(&mut self) -> Result {
        self.fields(|this| {
            if this.lexer.eat("[")? {
                this.lexer.dotted_name("the name of an extension", false)?;
                if this.lexer.eat("/")? {
                    this.lexer.dotted_name("the full name of a message", false)?;
                }
                this.lexer.expect("]")?;
            } else {
                this.lexer.word("a field name")?;
            }
            this.skip_value()
        })
    }

    fn skip_item(&mut self) -> Result {
        match (self.lexer.token.kind, self.lexer.token.text) {
            (TokenKind::String, _) => self.lexer.bytes("a string").map(drop),
            (_, b"{" | b"<") => self.skip_message(),
            (_, b"[") => {
                self.descend()?;
                self.lexer.advance()?;
                self.list(Self::skip_item)?;
                self.depth -= 1;
                Ok(())
            }
            _ => match (self.lexer.eat("-")?, self.lexer.token.kind) {
                (_, TokenKind::Integer) | (false, TokenKind::Word) => self.lexer.advance().map(drop),
                _ => self.float().map(drop),
            },
        }
    }
}
