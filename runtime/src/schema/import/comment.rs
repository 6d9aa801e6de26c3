//! Turns a schema's comment into Markdown that rustdoc shows as text.
//!
//! The comment is parsed and written again, keeping its line breaks. Paragraphs, lists, emphasis, code and links to the
//! web survive. Nothing in the result is a doctest, an HTML tag, a bare URL or a link that rustdoc would resolve, and
//! lists are indented as clippy wants them.

use std::{format, mem, prelude::rust_2024::*};

use pulldown_cmark::{BrokenLink, CowStr, Event, LinkType, Options, Parser, Tag, TagEnd};

/// Lists and quotes nested deeper than this are flattened, which keeps the output linear in the input.
const MAX_NESTING: usize = 8;

/// The lines of the doc comment, without their `///`.
pub(super) fn to_markdown(comment: &str) -> Vec<String> {
    let source = normalize(comment);
    let parser = Parser::new_with_broken_link_callback(&source, Options::ENABLE_TABLES, Some(schema_reference));
    let mut definitions: Vec<_> = parser.reference_definitions().iter().map(|(_, found)| found.span.clone()).collect();
    definitions.sort_by_key(|span| span.start);

    let mut writer = Writer::default();
    let mut events = parser.into_offset_iter();
    while let Some((event, span)) = events.next() {
        if let Event::Start(Tag::Table(_)) = event {
            writer.code_block(&source[span]);
            events.find(|(event, _)| *event == Event::End(TagEnd::Table));
        } else {
            writer.event(event, &source[span]);
        }
    }
    // `[label]: text` may well be prose, and the parser drops it.
    for span in definitions {
        writer.start_block();
        writer.push_text(&source[span]);
    }
    writer.end_line();
    while writer.lines.pop_if(|line| is_blank(line)).is_some() {}
    writer.lines
}

/// Removes what a Rust comment may not hold, and the indentation that all lines share.
fn normalize(comment: &str) -> String {
    let mut clean = String::with_capacity(comment.len());
    for c in comment.replace("\r\n", "\n").chars() {
        match c {
            '\n' | '\r' => clean.push('\n'),
            '\t' => clean.push_str("    "),
            c => push_visible(&mut clean, c),
        }
    }
    let indent = |line: &str| line.len() - line.trim_start_matches(' ').len();
    let lines = || clean.lines().map(str::trim_end);
    let shared = lines().filter(|line| !line.is_empty()).map(indent).min().unwrap_or(0);
    lines().flat_map(|line| [line.get(shared..).unwrap_or(""), "\n"]).collect()
}

/// Spells out control characters, and those that reorder text, which rustc refuses.
fn push_visible(text: &mut String, c: char) {
    if c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}') {
        text.extend(c.escape_unicode());
    } else {
        text.push(if c.is_whitespace() { ' ' } else { c });
    }
}

/// Accepts `[Name][some.package.Name]`, Google's way to mention a declaration, as a link to nowhere.
fn schema_reference(link: BrokenLink<'_>) -> Option<(CowStr<'_>, CowStr<'_>)> {
    let dotted =
        link.reference.contains('.') && link.reference.chars().all(|c| c.is_alphanumeric() || "._".contains(c));
    (link.link_type == LinkType::Reference && dotted).then_some(("".into(), "".into()))
}

#[derive(Default)]
struct Writer {
    lines: Vec<String>,
    /// The open line, without the margin.
    line: String,
    /// Text that is not yet escaped. The parser splits it at will, and a URL must be seen whole.
    text: String,
    /// What each open list item or quote puts before the next line.
    margins: Vec<String>,
    /// For each open list, its next number.
    lists: Vec<Option<u64>>,
    /// For each open link or emphasis, how it ends.
    closers: Vec<Closer>,
    in_link: bool,
    /// The text of the open code block.
    code: Option<String>,
    /// Whether a new block needs a blank line before it.
    after_block: bool,
}

enum Closer {
    Text(String),
    Markup(String),
    Link(String),
}

impl Writer {
    fn event(&mut self, event: Event<'_>, source: &str) {
        match event {
            Event::Start(tag) => self.start(tag, source),
            Event::End(tag) => self.end(tag),
            Event::Text(text) => match &mut self.code {
                Some(code) => code.push_str(&text),
                // An entity can stand for any character.
                None => text.chars().for_each(|c| push_visible(&mut self.text, c)),
            },
            Event::Html(text) | Event::InlineHtml(text) => self.push_text(&text),
            Event::Code(code) => {
                let ticks = fence(&code, 1);
                let pad = if ticks.len() > 1 { " " } else { "" };
                self.push_markup(&format!("{ticks}{pad}{code}{pad}{ticks}"));
            }
            Event::SoftBreak | Event::HardBreak => self.end_line(),
            Event::Rule => self.start_block(),
            _ => self.push_text(source),
        }
    }

    fn start(&mut self, tag: Tag<'_>, source: &str) {
        match tag {
            Tag::Heading { level, .. } => {
                self.start_block();
                self.push_markup(&format!("{} ", "#".repeat(level as usize)));
            }
            Tag::BlockQuote(_) => {
                self.start_block();
                self.margins.push("> ".into());
            }
            Tag::CodeBlock(_) => self.code = Some(String::new()),
            Tag::List(first) => {
                self.start_block();
                self.lists.push(first);
            }
            Tag::Item => {
                self.end_line();
                self.after_block = false;
                self.margins.push(match self.lists.last_mut() {
                    Some(Some(number)) => format!("{}. ", mem::replace(number, (*number + 1).min(999_999_999))),
                    _ => "- ".into(),
                });
            }
            Tag::Emphasis | Tag::Strong => {
                let (marks, inner) = source.split_at(if tag == Tag::Strong { 2 } else { 1 });
                // `projects/*/jobs/*` is a pattern.
                if inner.starts_with(|c: char| c.is_alphanumeric() || "`*_".contains(c)) {
                    self.push_markup(marks);
                    self.closers.push(Closer::Markup(marks.into()));
                } else {
                    self.push_text(marks);
                    self.closers.push(Closer::Text(marks.into()));
                }
            }
            Tag::Link { link_type, dest_url, .. } | Tag::Image { link_type, dest_url, .. } => {
                let closer = if dest_url.is_empty() || matches!(link_type, LinkType::Autolink | LinkType::Email) {
                    Closer::Text(String::new())
                } else if url_len(&dest_url) == Some(dest_url.len()) && !self.in_link {
                    self.push_markup("[");
                    self.in_link = true;
                    Closer::Link(format!("]({dest_url})"))
                } else {
                    Closer::Text(format!(" ({dest_url})"))
                };
                self.closers.push(closer);
            }
            _ => self.start_block(),
        }
    }

    fn end(&mut self, tag: TagEnd) {
        match tag {
            TagEnd::CodeBlock => {
                let code = self.code.take().unwrap_or_default();
                self.code_block(&code);
            }
            TagEnd::Item | TagEnd::BlockQuote(_) => {
                self.end_line();
                self.margins.pop();
                // An empty item leaves no line, and the text after it must not join the item before.
                self.after_block = self.lines.last().is_some_and(|line| !is_blank(line));
            }
            TagEnd::List(_) => {
                self.lists.pop();
                self.start_block();
            }
            TagEnd::Emphasis | TagEnd::Strong | TagEnd::Link | TagEnd::Image => match self.closers.pop() {
                Some(Closer::Text(text)) => self.push_text(&text),
                Some(Closer::Markup(markup)) => self.push_markup(&markup),
                Some(Closer::Link(markup)) => {
                    self.push_markup(&markup);
                    self.in_link = false;
                }
                None => {}
            },
            _ => self.start_block(),
        }
    }

    /// Ends the open line, and leaves a blank one unless this is the start of the comment or of a list item.
    fn start_block(&mut self) {
        self.end_line();
        if mem::take(&mut self.after_block) {
            let margin = self.margins.iter().take(MAX_NESTING).take_while(|margin| is_blank(margin));
            self.lines.push(margin.map(String::as_str).collect::<String>().trim_end().into());
        }
    }

    fn code_block(&mut self, code: &str) {
        let code = code.trim_end().trim_start_matches('\n');
        if !code.is_empty() {
            self.start_block();
            let ticks = fence(code, 3);
            self.push_line(&format!("{ticks}text"));
            code.lines().for_each(|line| self.push_line(line));
            self.push_line(&ticks);
            self.start_block();
        }
    }

    fn push_text(&mut self, text: &str) {
        for c in text.chars() {
            if c == '\n' { self.end_line() } else { push_visible(&mut self.text, c) }
        }
    }

    fn push_markup(&mut self, markup: &str) {
        self.escape_text();
        if markup == "[" && self.line.ends_with('!') {
            self.line.insert(self.line.len() - 1, '\\');
        }
        self.line.push_str(markup);
    }

    fn end_line(&mut self) {
        self.escape_text();
        let line = mem::take(&mut self.line);
        if !line.is_empty() {
            self.push_line(&line);
        }
    }

    fn push_line(&mut self, content: &str) {
        let mut line = String::new();
        for margin in self.margins.iter_mut().take(MAX_NESTING) {
            line.push_str(margin);
            if !margin.starts_with('>') {
                *margin = " ".repeat(margin.len());
            }
        }
        line.push_str(content);
        self.lines.push(line.trim_end().into());
        self.after_block = true;
    }

    /// Moves `text` to `line`, with a backslash before whatever Markdown would act on.
    fn escape_text(&mut self) {
        let text = mem::take(&mut self.text);
        let mut rest = if self.line.is_empty() { text.trim_start() } else { &text };
        if self.line.is_empty()
            && let Some(at) = block_marker(rest)
        {
            self.line.extend([&rest[..at], "\\", &rest[at..=at]]);
            rest = &rest[at + 1..];
        }
        while let Some(c) = rest.chars().next() {
            if let Some(len) = url_len(rest).filter(|_| !self.in_link) {
                self.line.extend(["<", &rest[..len], ">"]);
                rest = &rest[len..];
                continue;
            }
            rest = &rest[c.len_utf8()..];
            let special = match c {
                '\\' | '`' | '*' | '[' | ']' | '~' => true,
                '<' => !rest.starts_with([' ', '=']),
                '&' => rest.starts_with(|c: char| c.is_alphabetic() || c == '#'),
                '_' => !(self.line.ends_with(char::is_alphanumeric) && rest.starts_with(char::is_alphanumeric)),
                _ => false,
            };
            if special {
                self.line.push('\\');
            }
            self.line.push(c);
        }
    }
}

fn is_blank(line: &str) -> bool {
    line.chars().all(|c| "> ".contains(c))
}

/// Where `line` has the character that would make it open a list, a quote, a heading or a table.
fn block_marker(line: &str) -> Option<usize> {
    let after_digits = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let digits = line.len() - after_digits.len();
    let mut chars = after_digits.chars();
    let (first, spaced) = (chars.next()?, matches!(chars.next(), None | Some(' ')));
    match first {
        '.' | ')' => digits > 0 && spaced,
        '-' | '+' | '#' | '>' | '=' | '|' | ':' => digits == 0,
        _ => false,
    }
    .then_some(digits)
}

/// The length of the web address that `text` starts with, without the punctuation of the sentence around it.
fn url_len(text: &str) -> Option<usize> {
    let address = text.strip_prefix("https://").or_else(|| text.strip_prefix("http://"))?;
    let first = address.chars().next().filter(|c| c.is_ascii_alphanumeric() || "-@:%._+~#=".contains(*c))?;
    let address = &address[first.len_utf8()..];
    let end = address.find(|c: char| !c.is_ascii_graphic() || "<>\"`\\()[]".contains(c)).unwrap_or(address.len());
    Some(text.len() - address.len() + address[..end].trim_end_matches(['.', ',', ';', ':', '!', '?', '\'']).len())
}

/// At least `least` backticks, and more than any run of them in `code`.
fn fence(code: &str, least: usize) -> String {
    let longest = code.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(least.max(longest + 1))
}
