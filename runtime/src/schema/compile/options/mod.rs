//! Interprets the options that the parser found, and completes their locations in source info.
//!
//! `setter` applies one option to a `tree`, with `aggregate` for a value in braces. The tree is encoded, and decoded as
//! the element's options, so standard options land in their fields and custom ones in the unknown fields. Options with
//! `retention = RETENTION_SOURCE` are there while the file is checked, and are then removed with their locations.

mod aggregate;
mod setter;
mod tree;

use std::collections::{BTreeMap, HashSet, VecDeque};
use std::prelude::rust_2024::*;

use self::setter::Setter;
use self::tree::{Encoder, OptionMessage};
use super::builtin::DESCRIPTOR;
use super::element::{Element, Visit};
use super::error::Result;
use super::lexer::Lexer;
use super::link::Linker;
use super::parse::OptionSites;
use super::parse::option::{Assignment, OptionSite};
use super::symbols::{PRIVATE_ROOT, ROOT};
use crate::well_known::descriptor::SourceCodeInfo;

/// The options of one file.
pub(super) struct Options<'s> {
    source: &'s [u8],
    sites: &'s OptionSites,
    info: Option<SourceCodeInfo>,
    checks_targets: bool,
    /// The elements that have had only their standard options interpreted, in the order of a walk and with their
    /// indices.
    pending: VecDeque<(usize, &'s [OptionSite], OptionMessage)>,
    /// The paths of the options that were removed.
    stripped: HashSet<Vec<i32>>,
}

impl<'s> Options<'s> {
    pub(super) fn new(
        source: &'s [u8],
        sites: &'s OptionSites,
        info: Option<SourceCodeInfo>,
        checks_targets: bool,
    ) -> Self {
        Self { source, sites, info, checks_targets, pending: VecDeque::new(), stripped: HashSet::new() }
    }

    pub(super) fn interpret_standard(
        &mut self,
        linker: &Linker<'_, '_>,
        element: &mut Element<'_>,
        at: Visit<'_>,
    ) -> Result {
        let Some(sites) = self.sites.get(at.path) else { return Ok(()) };
        let name = element.options_message();
        let Some(id) = [ROOT, PRIVATE_ROOT].into_iter().find_map(|root| linker.symbols.message_named(root, name))
        else {
            fail!(Invalid, sites[0].offset, "`{name}` is not defined");
        };
        let mut message = OptionMessage::new(id);
        let setter = self.setter(linker, element, at, false);
        if self.apply(&setter, sites, &mut message)? {
            store(element, Some(&Encoder::encode(linker.symbols, &message, false).bytes), sites)?;
        }
        self.pending.push_back((at.index, sites, message));
        Ok(())
    }

    pub(super) fn interpret_custom(
        &mut self,
        linker: &Linker<'_, '_>,
        element: &mut Element<'_>,
        at: Visit<'_>,
    ) -> Result {
        let is_next = self.pending.front().is_some_and(|&(index, ..)| index == at.index);
        let Some((_, sites, mut message)) = is_next.then(|| self.pending.pop_front()).flatten() else { return Ok(()) };
        let setter = self.setter(linker, element, at, true);
        let has_custom = self.apply(&setter, sites, &mut message)?;
        setter.check_required(&message, sites[0].offset)?;
        let Encoder { bytes, mut stripped, .. } = Encoder::encode(linker.symbols, &message, true);
        if has_custom || !stripped.is_empty() {
            // Options that only stripping has made empty go altogether, unless descriptor.proto has another path.
            let declaring_file = linker.symbols[linker.symbols[message.id].symbol].file;
            let is_gone = bytes.is_empty() && !stripped.is_empty() && linker.symbols[declaring_file].name == DESCRIPTOR;
            store(element, (!is_gone).then_some(&bytes), sites)?;
            stripped.extend(is_gone.then(Vec::new));
            self.stripped.extend(stripped.iter().map(|steps| [at.path, &[element.options_step()], steps].concat()));
        }
        Ok(())
    }

    pub(super) fn into_source_info(mut self) -> Option<SourceCodeInfo> {
        if let Some(info) = self.info.as_mut().filter(|_| !self.stripped.is_empty()) {
            info.location.retain(|it| !(1..=it.path.len()).any(|len| self.stripped.contains(&it.path[..len])));
        }
        self.info
    }

    fn setter<'o, 'l, 'a>(
        &self,
        linker: &'o Linker<'l, 'a>,
        element: &Element<'_>,
        at: Visit<'_>,
        is_custom_pass: bool,
    ) -> Setter<'o, 'l, 'a>
    where
        's: 'o,
    {
        // Names are looked up from the scope around the element, even those in a message's own options.
        let symbol = linker.nodes[at.index].symbol;
        let scope = if at.index == 0 { symbol } else { linker.symbols.scope_of(symbol) };
        let target = self.checks_targets.then(|| (element.target_type(), element.noun()));
        Setter { linker, source: self.source, scope, target, is_custom_pass }
    }

    /// Sets those of `sites` that belong to the setter's pass, and tells whether there were any.
    fn apply(
        &mut self,
        setter: &Setter<'_, '_, '_>,
        sites: &[OptionSite],
        message: &mut OptionMessage,
    ) -> Result<bool> {
        let (mut counts, mut any) = (BTreeMap::new(), false);
        for site in sites.iter().filter(|site| site.is_custom == setter.is_custom_pass) {
            let (steps, is_repeated) =
                setter.set(message, Assignment::read(&mut Lexer::resume(self.source, site.offset)?)?)?;
            if let (Some(info), Some(index)) = (&mut self.info, site.location) {
                let path = &mut info.location[index].path;
                path.extend(&steps);
                if is_repeated {
                    path.push(*counts.entry(steps).and_modify(|count| *count += 1).or_insert(0));
                }
            }
            any = true;
        }
        Ok(any)
    }
}

fn store(element: &mut Element<'_>, bytes: Option<&[u8]>, sites: &[OptionSite]) -> Result {
    element.set_options(bytes).or_else(|error| fail!(Invalid, sites[0].offset, "these options are not valid: {error}"))
}
